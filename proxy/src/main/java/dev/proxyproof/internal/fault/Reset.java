package dev.proxyproof.internal.fault;

/** Resets the connection once the request's head has arrived. */
record Reset() implements Fault {
  @Override
  public String name() {
    return "reset";
  }

  @Override
  public void strike(Victim victim) {
    victim.reset("a fault reset the connection");
  }
}
