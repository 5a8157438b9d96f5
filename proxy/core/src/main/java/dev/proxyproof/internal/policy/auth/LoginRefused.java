package dev.proxyproof.internal.policy.auth;

/** A login that cannot go on. The message is for the journal, so it quotes no secret. */
final class LoginRefused extends Exception {
  private static final long serialVersionUID = 1;

  final Login login;

  LoginRefused(Login login, String why) {
    super(login.reason() + ": " + why, null, false, false);
    this.login = login;
  }

  LoginRefused(Login login) {
    super(login.reason(), null, false, false);
    this.login = login;
  }

  static LoginRefused malformed(String why) {
    return new LoginRefused(Login.MALFORMED, why);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
