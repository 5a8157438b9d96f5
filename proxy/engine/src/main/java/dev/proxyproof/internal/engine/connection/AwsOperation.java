package dev.proxyproof.internal.engine.connection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names the operation of a call to AWS, where most are a POST to the same path. */
final class AwsOperation {
  private static final Pattern TARGET = Pattern.compile("\\.([A-Z]\\w{0,63})$");
  private static final Pattern PARAMETER =
      Pattern.compile("(?:^|[?&])(?:Action|x-id)=([A-Z]\\w{0,63})(?:&|$)");

  /** SDKs put the action first in a form. */
  private static final int FORM_START = 256;

  private AwsOperation() {}

  static @Nullable String inHead(RequestHead head, String host) {
    if (!isAws(host)) {
      return null;
    }
    String target = head.header("X-Amz-Target");
    return target == null ? find(PARAMETER, head.query()) : find(TARGET, target);
  }

  /** It leaves the buffer as it is. */
  static @Nullable String inForm(RequestHead head, String host, ByteBuf start) {
    if (!isAws(host)
        || !String.valueOf(head.header(HttpHeaderNames.CONTENT_TYPE))
            .startsWith("application/x-www-form-urlencoded")
        || !head.method().equals("POST")) {
      return null;
    }
    int length = Math.min(start.readableBytes(), FORM_START);
    return find(PARAMETER, start.toString(start.readerIndex(), length, US_ASCII));
  }

  private static boolean isAws(String host) {
    return host.endsWith(".amazonaws.com")
        || host.endsWith(".amazonaws.com.cn")
        || host.endsWith(".api.aws");
  }

  private static @Nullable String find(Pattern pattern, String text) {
    Matcher found = pattern.matcher(text);
    return found.find() ? found.group(1) : null;
  }
}
