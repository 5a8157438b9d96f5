package dev.proxyproof.internal.fault;

/** Cuts the response short, in a way that the client can tell. */
record Truncate(long bytes) implements Fault {
  @Override
  public String name() {
    return "truncate";
  }

  @Override
  public void strike(Victim victim) {
    victim.cutAfter(bytes);
    victim.proceed();
  }
}
