package dev.proxyproof.internal.simulator.web;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxyproof.internal.base.BadInput;
import dev.proxyproof.internal.base.CannotRun;
import dev.proxyproof.internal.base.LabThread;
import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** A repository over git's smart HTTP protocol, read-only. The installed git does the packing. */
final class GitRepository {
  private static final int MAX_REQUEST_BYTES = 10 << 20;
  private static final String FETCH = "git-upload-pack";
  private static final String PUSH = "git-receive-pack";

  private final Path gitDir;

  GitRepository(Path folder) throws IOException {
    gitDir = gitDir(folder).toRealPath();
  }

  private static Path gitDir(Path folder) {
    return Files.isDirectory(folder.resolve(".git")) ? folder.resolve(".git") : folder;
  }

  static void check(Path folder) {
    ServedFolder.check("git", folder);
    if (Files.isRegularFile(folder.resolve(".git"))) {
      throw BadInput.under(
          "git", folder + " keeps its history elsewhere; name a copy made by git clone --bare");
    }
    for (String part : List.of("HEAD", "objects", "refs")) {
      if (!Files.isReadable(gitDir(folder).resolve(part))) {
        throw BadInput.under(
            "git",
            "%s is not a git repository, as %s cannot be read; name a bare one, or the top of a work tree"
                .formatted(folder, gitDir(folder).resolve(part)));
      }
    }
  }

  static void requireGit() {
    try {
      new ProcessBuilder("git", "--version")
          .redirectOutput(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    } catch (IOException e) {
      throw new CannotRun(
          "a git page needs the program 'git' where the lab runs; install it, as with: sudo apt install git",
          e);
    }
  }

  /** Answers for what these names stand for below the repository's URL. */
  Response answer(Request request, List<String> names) throws IOException, InterruptedException {
    String path = String.join("/", names);
    boolean discovery = path.equals("info/refs");
    String service = discovery ? request.parameter("service", "") : path;
    if (service.equals(PUSH)) {
      return Demands.refuse(403, "this repository is read-only");
    }
    if (!service.equals(FETCH)) {
      return Demands.refuse(404, "this repository is served by git's smart HTTP protocol alone");
    }
    if (discovery ? !request.isRead() : !request.method().equals("POST")) {
      return Demands.onlyMethods(discovery ? "GET, HEAD" : "POST");
    }
    String protocol = request.header("Git-Protocol", "").replaceAll("[^\\w=:.-]", "");
    return (discovery ? advertisement(protocol) : pack(protocol, request))
        .with("Cache-Control", "no-cache");
  }

  private Response advertisement(String protocol) throws IOException, InterruptedException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (!List.of(protocol.split(":")).contains("version=2")) {
      out.write(("001e# service=" + FETCH + "\n0000").getBytes(US_ASCII));
    }
    uploadPack(protocol, List.of("--advertise-refs"), new byte[0], out);
    return Response.of(
        200, "application/x-" + FETCH + "-advertisement", Body.of(out.toByteArray()));
  }

  private Response pack(String protocol, Request request) throws IOException {
    byte[] wanted = request.readBody(MAX_REQUEST_BYTES);
    if (request.header("Content-Encoding", "").endsWith("gzip")) {
      try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(wanted))) {
        wanted =
            request.withBody(plain.readNBytes(MAX_REQUEST_BYTES + 1)).readBody(MAX_REQUEST_BYTES);
      } catch (IOException e) {
        return Demands.refuse(400, "the request's body is not gzip, as its header says");
      }
    }
    byte[] input = wanted;
    return Response.of(
        200,
        "application/x-" + FETCH + "-result",
        new Body(-1, out -> uploadPack(protocol, List.of(), input, out)));
  }

  /** Throws when git fails, which cuts the response, so that the journal shows a failed fetch. */
  private void uploadPack(String protocol, List<String> options, byte[] input, OutputStream out)
      throws IOException, InterruptedException {
    Process git = command(protocol, options).start();
    try (InputStream output = git.getInputStream()) {
      // git may answer before it has read all of its input.
      new LabThread("git", () -> feed(git, input)).start();
      byte[] buffer = new byte[64 << 10];
      for (int count; (count = output.read(buffer)) >= 0; ) {
        out.write(buffer, 0, count);
        out.flush();
      }
      if (git.waitFor() != 0) {
        throw new IOException(
            "git upload-pack exited with "
                + git.exitValue()
                + "; it refused the request, or the repository is damaged");
      }
    } finally {
      git.descendants().forEach(ProcessHandle::destroy);
      git.destroy();
    }
  }

  private ProcessBuilder command(String protocol, List<String> options) {
    List<String> words = new ArrayList<>(List.of("git"));
    // Under sudo and in a container, the repository is not the lab's user's own.
    words.addAll(List.of("-c", "safe.directory=" + gitDir));
    // As the large hosts do, allow partial clones and the fetch of a commit by its id.
    words.addAll(List.of("-c", "uploadpack.allowFilter=true"));
    words.addAll(List.of("-c", "uploadpack.allowAnySHA1InWant=true"));
    words.addAll(List.of("upload-pack", "--strict", "--stateless-rpc"));
    words.addAll(options);
    words.add(gitDir.toString());
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD);
    // The user's own settings stay out, and a partial clone does not dial its origin.
    builder.environment().keySet().retainAll(Set.of("PATH", "Path", "SystemRoot"));
    builder
        .environment()
        .putAll(
            Map.of("GIT_PROTOCOL", protocol, "GIT_CONFIG_NOSYSTEM", "1", "GIT_NO_LAZY_FETCH", "1"));
    return builder;
  }

  private static void feed(Process git, byte[] input) {
    try (OutputStream in = git.getOutputStream()) {
      in.write(input);
    } catch (IOException e) {
      // It has ended early, and its exit status tells.
      git.destroy();
    }
  }
}
