package dev.proxyproof.internal.serve.control;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.simulator.s3.S3Service;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The objects in the simulated S3, without signatures. */
final class ObjectOperations {
  private static final String OBJECT = "/v1/objects/{bucket}/{key}";

  private final ControlledLab lab;

  ObjectOperations(ControlledLab lab) {
    this.lab = lab;
  }

  List<Operation> all() {
    return List.of(
        new Operation("GET", "/v1/objects/{bucket}", this::list),
        new Operation("GET", OBJECT, this::get),
        new Operation("PUT", OBJECT, this::put),
        new Operation("DELETE", OBJECT, this::delete),
        new Operation("GET", "/v1/presigned/{bucket}/{key}", this::presign));
  }

  private void list(ControlRequest call) throws IOException {
    call.json(Map.of("keys", s3().keys(call.segment("bucket"))));
  }

  private void get(ControlRequest call) throws IOException, InterruptedException {
    Body content = s3().get(call.segment("bucket"), call.segment("key"));
    if (content == null) {
      throw missing();
    }
    call.send("application/octet-stream", content);
  }

  private void put(ControlRequest call) throws IOException {
    try {
      s3().put(call.segment("bucket"), call.segment("key"), call.body());
    } catch (IOException e) {
      throw new ControlError(
          507,
          "the object was not stored ("
              + e.getMessage()
              + "); free some space in the lab's state folder, and send it again");
    }
    call.noContent();
  }

  private void delete(ControlRequest call) throws IOException {
    if (!s3().delete(call.segment("bucket"), call.segment("key"))) {
      throw missing();
    }
    call.noContent();
  }

  private void presign(ControlRequest call) throws IOException {
    call.json(Map.of("url", s3().presign(call.segment("bucket"), call.segment("key"))));
  }

  private static ControlError missing() {
    return new ControlError(404, "there is no such object; GET /v1/objects/BUCKET lists the keys");
  }

  private S3Service s3() {
    return lab.core().simulators().s3();
  }
}
