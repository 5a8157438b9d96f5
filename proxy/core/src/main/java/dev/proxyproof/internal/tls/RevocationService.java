package dev.proxyproof.internal.tls;

import dev.proxyproof.internal.http.Body;
import dev.proxyproof.internal.http.Request;
import dev.proxyproof.internal.http.Response;
import dev.proxyproof.internal.http.Service;
import dev.proxyproof.internal.net.Endpoint;
import dev.proxyproof.internal.net.Urls;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1EncodableVector;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.DERGeneralizedTime;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.ocsp.CertID;
import org.bouncycastle.asn1.ocsp.CertStatus;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.ocsp.OCSPRequest;
import org.bouncycastle.asn1.ocsp.OCSPResponse;
import org.bouncycastle.asn1.ocsp.OCSPResponseStatus;
import org.bouncycastle.asn1.ocsp.ResponderID;
import org.bouncycastle.asn1.ocsp.ResponseBytes;
import org.bouncycastle.asn1.ocsp.ResponseData;
import org.bouncycastle.asn1.ocsp.SingleResponse;
import org.bouncycastle.asn1.ocsp.TBSRequest;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.V2TBSCertListGenerator;
import org.jspecify.annotations.Nullable;

/** The OCSP responder (RFC 6960) and the CRLs of a lab's CAs. No certificate is revoked. */
public final class RevocationService implements Service {
  private static final String OCSP_HOST = "ocsp.pki.lab.test";
  private static final String CRL_HOST = "crl.pki.lab.test";
  private static final int MAX_REQUEST = 4096;
  private static final Duration VALID = Duration.ofDays(1);

  private final List<Authority> authorities;

  public RevocationService(Authorities authorities) {
    this.authorities = List.of(authorities.lab(), authorities.corporate());
  }

  public static boolean isHost(String host) {
    return host.equals(OCSP_HOST) || host.equals(CRL_HOST);
  }

  static void addAddresses(ExtensionsGenerator extensions, X509Certificate issuer)
      throws IOException, GeneralSecurityException {
    extensions.addExtension(
        Extension.authorityInfoAccess,
        false,
        new AuthorityInformationAccess(AccessDescription.id_ad_ocsp, url(OCSP_HOST, "")));
    DistributionPointName crl =
        new DistributionPointName(new GeneralNames(url(CRL_HOST, crlPath(issuer))));
    extensions.addExtension(
        Extension.cRLDistributionPoints,
        false,
        new CRLDistPoint(new DistributionPoint[] {new DistributionPoint(crl, null, null)}));
  }

  private static GeneralName url(String host, String path) {
    return new GeneralName(GeneralName.uniformResourceIdentifier, "http://" + host + path);
  }

  private static String crlPath(X509Certificate issuer) throws GeneralSecurityException {
    return "/" + HexFormat.of().formatHex(X509.keyId(issuer)) + ".crl";
  }

  @Override
  public String name() {
    return "revocation";
  }

  @Override
  public boolean serves(Endpoint target) {
    return isHost(target.host());
  }

  @Override
  public Response handle(Request request) throws IOException {
    try {
      return request.host().equals(CRL_HOST) ? crl(request.path()) : ocsp(request);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("could not sign an answer on revocation", e);
    }
  }

  private Response crl(String path) throws IOException, GeneralSecurityException {
    for (Authority authority : authorities) {
      Authority.Identity issuer = authority.root();
      if (path.equals(crlPath(issuer.certificate()))) {
        ExtensionsGenerator extensions = new ExtensionsGenerator();
        extensions.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            new AuthorityKeyIdentifier(X509.keyId(issuer.certificate())));
        extensions.addExtension(
            Extension.cRLNumber, false, new ASN1Integer(Instant.now().getEpochSecond()));
        V2TBSCertListGenerator list = new V2TBSCertListGenerator();
        list.setSignature(X509.algorithm(issuer.key()));
        list.setIssuer(X509.subject(issuer.certificate()));
        list.setThisUpdate(X509.time(issuedAt()));
        list.setNextUpdate(X509.time(Instant.now().plus(VALID)));
        list.setExtensions(extensions.generate());
        return Response.of(
            200,
            "application/pkix-crl",
            Body.of(X509.signed(list.generateTBSCertList(), issuer.key())));
      }
    }
    return Response.text(404, "no CA of this lab has this CRL\n");
  }

  private Response ocsp(Request request) throws IOException, GeneralSecurityException {
    byte[] body = request.readBody(MAX_REQUEST);
    List<CertID> asked = new ArrayList<>();
    Extension nonce;
    try {
      byte[] der =
          request.isRead()
              ? Base64.getDecoder().decode(Urls.decode(request.path().substring(1)))
              : body;
      if (der.length > MAX_REQUEST) {
        return refusal(OCSPResponseStatus.MALFORMED_REQUEST, "the OCSP request is too long");
      }
      TBSRequest parsed = OCSPRequest.getInstance(ASN1Primitive.fromByteArray(der)).getTbsRequest();
      for (ASN1Encodable each : parsed.getRequestList()) {
        asked.add(org.bouncycastle.asn1.ocsp.Request.getInstance(each).getReqCert());
      }
      nonce =
          Extensions.getExtension(
              parsed.getRequestExtensions(), OCSPObjectIdentifiers.id_pkix_ocsp_nonce);
    } catch (IOException | RuntimeException e) {
      // Bouncy Castle refuses a structure with whatever exception it runs into.
      return refusal(OCSPResponseStatus.MALFORMED_REQUEST, "the OCSP request is not valid");
    }
    for (Authority authority : authorities) {
      Authority.Identity issuer = authority.root();
      if (!asked.isEmpty() && asked.stream().allMatch(id -> isIssuer(issuer.certificate(), id))) {
        return good(issuer, asked, nonce);
      }
    }
    return refusal(OCSPResponseStatus.UNAUTHORIZED, "no CA of this lab issued that certificate");
  }

  private static boolean isIssuer(X509Certificate issuer, CertID id) {
    try {
      MessageDigest digest =
          MessageDigest.getInstance(id.getHashAlgorithm().getAlgorithm().getId());
      return Arrays.equals(
          digest.digest(X509.publicKey(issuer).getPublicKeyData().getBytes()),
          id.getIssuerKeyHash().getOctets());
    } catch (NoSuchAlgorithmException e) {
      return false;
    }
  }

  private static Response good(
      Authority.Identity issuer, List<CertID> asked, @Nullable Extension nonce)
      throws IOException, GeneralSecurityException {
    ASN1GeneralizedTime now = time(issuedAt());
    ASN1GeneralizedTime next = time(Instant.now().plus(VALID));
    ASN1EncodableVector answers = new ASN1EncodableVector();
    asked.forEach(
        id -> answers.add(new SingleResponse(id, new CertStatus(), now, next, (Extensions) null)));
    ResponseData data =
        new ResponseData(
            new ResponderID(X509.subject(issuer.certificate())),
            now,
            new DERSequence(answers),
            nonce == null ? null : new Extensions(nonce));
    ResponseBytes signed =
        new ResponseBytes(
            OCSPObjectIdentifiers.id_pkix_ocsp_basic,
            new DEROctetString(X509.signed(data, issuer.key())));
    return answer(OCSPResponseStatus.SUCCESSFUL, signed);
  }

  /** A little in the past, for a client whose clock is behind. */
  private static Instant issuedAt() {
    return Instant.now().minus(Duration.ofMinutes(5));
  }

  private static ASN1GeneralizedTime time(Instant instant) {
    return new DERGeneralizedTime(Date.from(instant));
  }

  private static Response refusal(int status, String reason) throws IOException {
    return answer(status, null).because(reason);
  }

  private static Response answer(int status, @Nullable ResponseBytes content) throws IOException {
    byte[] der =
        new OCSPResponse(new OCSPResponseStatus(status), content).getEncoded(ASN1Encoding.DER);
    return Response.of(200, "application/ocsp-response", Body.of(der));
  }
}
