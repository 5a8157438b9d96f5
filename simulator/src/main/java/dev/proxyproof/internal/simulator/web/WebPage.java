package dev.proxyproof.internal.simulator.web;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.binding.Key;
import dev.proxyproof.internal.binding.Shorthand;
import dev.proxyproof.internal.http.CannedReply;
import dev.proxyproof.internal.http.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a site has at one path or glob. */
@Shorthand(key = "text")
public record WebPage(
    @Key("Redirect to this URL, with status 302 unless a 3xx is given.") @Nullable String redirect,
    @Key("Accept WebSockets here, and echo their messages.") boolean websocket,
    @Key("A folder to serve below this path, which ends in /*.") @Nullable Path dir,
    @Key("A git repository to serve, read-only, at this path, which ends in /*.")
        @Nullable Path git,
    @Key("Answers for the first request, the second and so on. The last one repeats.")
        List<Answer> sequence,
    @Key(value = "What a request must be like.", inline = true, otherwise = "{}") Demands demands,
    @Key(value = "The response.", inline = true, otherwise = "{}") CannedReply reply) {

  /** One response that the scenario spells out. */
  @Shorthand(key = "text")
  public record Answer(
      @Key("Redirect to this URL, with status 302 unless a 3xx is given.")
          @Nullable String redirect,
      @Key(value = "The response.", inline = true, otherwise = "{}") CannedReply reply) {
    public Answer {
      checkRedirect(redirect);
    }

    Response response(UnaryOperator<String> expand) throws IOException {
      Response response = reply.response(expand);
      if (redirect == null) {
        return response;
      }
      int status = response.status() / 100 == 3 ? response.status() : 302;
      return new Response(status, response.headers(), response.body()).with("Location", redirect);
    }
  }

  public WebPage {
    checkRedirect(redirect);
    boolean spelledOut =
        redirect != null || websocket || reply.content() != null || reply.status() != 200;
    if (Stream.of(dir != null, git != null, !sequence.isEmpty(), spelledOut)
            .filter(given -> given)
            .count()
        > 1) {
      throw new BadInput(
          "dir, git and sequence each give the whole answer; beside one of them, keep only"
              + " headers, method and requireHeaders");
    }
    if (dir != null) {
      ServedFolder.check("dir", dir);
    }
    if (git != null) {
      GitRepository.check(git);
    }
  }

  private static void checkRedirect(@Nullable String url) {
    if (url != null && !url.matches("[!-~]+")) {
      throw BadInput.under("redirect", "a URL has no spaces; percent-encode what is not ASCII");
    }
  }

  /** Refuses a key under its site that this page cannot answer at. */
  void checkPath(String path) {
    if ((dir != null || git != null) && !path.matches("[^*]*/\\*")) {
      throw BadInput.under(
          path,
          "dir and git answer for all that is below a path; write it as "
              + path.replaceFirst("/*(\\*.*)?$", "")
              + "/*");
    }
  }

  /** The answer to the request that so many others came before. */
  Response answer(long earlier, UnaryOperator<String> expand) throws IOException {
    if (sequence.isEmpty()) {
      return new Answer(redirect, reply).response(expand);
    }
    Answer next = sequence.get((int) Math.min(earlier, sequence.size() - 1L));
    return withHeaders(next.response(expand)).with(next.reply().headers().entrySet());
  }

  Response withHeaders(Response response) {
    return response.with(reply.headers().entrySet());
  }
}
