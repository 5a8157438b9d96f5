package dev.proxyproof.internal.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsStandInTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ec2.eu-west-1.amazonaws.com     | application/x-www-form-urlencoded | <Response><Errors><Error><Code>NotSimulated<
          iam.amazonaws.com               | application/x-www-form-urlencoded | <ErrorResponse><Error><Code>NotSimulated<
          route53.amazonaws.com           | ''                                | <ErrorResponse><Error><Code>NotSimulated<
          ssm.cn-north-1.amazonaws.com.cn | application/x-amz-json-1.1        | "__type":"NotSimulated"
          lambda.eu-west-1.api.aws        | ''                                | "__type":"NotSimulated"
          kinesis.eu-west-1.amazonaws.com | application/x-amz-cbor-1.1        | __typey
          ec2.us-iso-east-1.c2s.ic.gov    | application/x-www-form-urlencoded | "*.c2s.ic.gov": {forward
          s3.eusc-de-east-1.amazonaws.com | ''                                | eusc-de-east-1 is under amazonaws.eu
          notamazonaws.com                | application/x-amz-json-1.1        | list the real host
          """)
  void answersInTheServicesProtocol(String host, String type, String part) throws Exception {
    Response response =
        StandInService.INSTANCE.handle(
            Request.of("POST", "https://" + host + "/", "Content-Type", type));

    assertThat(response.status()).isEqualTo(404);
    assertThat(new String(response.body().bytes(), ISO_8859_1))
        .contains(part, "nothing serves " + host);
  }
}
