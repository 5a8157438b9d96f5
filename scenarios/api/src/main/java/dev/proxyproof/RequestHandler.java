package dev.proxyproof;

/**
 * Answers for a host; see {@link Lab.Builder#handle}. Calls may come on several threads at once.
 */
@FunctionalInterface
public interface RequestHandler {
  /**
   * Answers one request. The thread is interrupted if the client goes away.
   *
   * @param request with its whole body read
   * @return the answer
   * @throws Exception gives the client a 500 and fails the verdict, as an {@link AssertionError}
   *     does
   */
  Reply handle(ReceivedRequest request) throws Exception;
}
