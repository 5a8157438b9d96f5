package dev.proxyproof.internal.policy.auth;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1BitString;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1EncodableVector;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1GeneralString;
import org.bouncycastle.asn1.ASN1GeneralizedTime;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.BERTags;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERGeneralString;
import org.bouncycastle.asn1.DERGeneralizedTime;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.util.Pack;
import org.jspecify.annotations.Nullable;

/** An ASN.1 value of the kinds that Kerberos and SPNEGO use, whose fields are numbered. */
record Der(ASN1Encodable value) {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  static Der read(byte[] bytes) throws LoginRefused {
    try {
      ASN1Primitive value = ASN1Primitive.fromByteArray(bytes);
      if (value != null) {
        return new Der(value);
      }
    } catch (IOException | RuntimeException e) {
      // Bouncy Castle reports some bad encodings unchecked.
    }
    throw LoginRefused.malformed("a part of it is not valid ASN.1");
  }

  boolean hasTag(int number) {
    return value instanceof ASN1TaggedObject tagged
        && tagged.getTagNo() == number
        && tagged.isExplicit();
  }

  /** What this tag wraps. */
  Der untag(int number) throws LoginRefused {
    if (!hasTag(number)) {
      throw LoginRefused.malformed("it holds another kind of message than is due");
    }
    return new Der(as(ASN1TaggedObject.class).getExplicitBaseObject());
  }

  @Nullable Der optional(int field) throws LoginRefused {
    for (Der item : items()) {
      if (item.hasTag(field)) {
        return item.untag(field);
      }
    }
    return null;
  }

  Der get(int field) throws LoginRefused {
    Der found = optional(field);
    if (found == null) {
      throw LoginRefused.malformed("a field of it is missing");
    }
    return found;
  }

  List<Der> items() throws LoginRefused {
    return Stream.of(as(ASN1Sequence.class).toArray()).map(Der::new).toList();
  }

  List<String> texts() throws LoginRefused {
    List<String> texts = new ArrayList<>();
    for (Der item : items()) {
      texts.add(item.text());
    }
    return texts;
  }

  byte[] bytes() throws LoginRefused {
    return as(ASN1OctetString.class).getOctets();
  }

  String text() throws LoginRefused {
    return as(ASN1GeneralString.class).getString();
  }

  int number() throws LoginRefused {
    return as(ASN1Integer.class).getValue().intValue();
  }

  /** The first 32 bits, with bit 0 the highest. */
  int flags() throws LoginRefused {
    return Pack.bigEndianToInt(Arrays.copyOf(as(ASN1BitString.class).getBytes(), 4), 0);
  }

  Instant time() throws LoginRefused {
    try {
      return as(ASN1GeneralizedTime.class).getDate().toInstant();
    } catch (ParseException | IndexOutOfBoundsException e) {
      throw LoginRefused.malformed("a time in it is not valid");
    }
  }

  private <T> T as(Class<T> type) throws LoginRefused {
    if (!type.isInstance(value)) {
      throw LoginRefused.malformed("a field of it has the wrong type");
    }
    return type.cast(value);
  }

  /** A sequence whose fields are numbered by their position. A null leaves its field out. */
  static Der fields(@Nullable Object... values) {
    ASN1EncodableVector fields = new ASN1EncodableVector();
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      if (value != null) {
        fields.add(new DERTaggedObject(i, encodable(value)));
      }
    }
    return new Der(new DERSequence(fields));
  }

  static Der ofFlags(int flags) {
    return new Der(new DERBitString(Pack.intToBigEndian(flags)));
  }

  private static ASN1Encodable encodable(Object value) {
    if (value instanceof Integer number) {
      return new ASN1Integer(number.longValue());
    } else if (value instanceof String text) {
      return new DERGeneralString(text);
    } else if (value instanceof byte[] bytes) {
      return new DEROctetString(bytes);
    } else if (value instanceof Instant time) {
      return new DERGeneralizedTime(TIME.format(time));
    } else if (value instanceof List<?> items) {
      return list(items).value;
    }
    return value instanceof Der der ? der.value : (ASN1Encodable) value;
  }

  static Der list(List<?> items) {
    return new Der(
        new DERSequence(items.stream().map(Der::encodable).toArray(ASN1Encodable[]::new)));
  }

  /** This as a Kerberos message of this type. */
  Der application(int type) {
    return new Der(new DERTaggedObject(true, BERTags.APPLICATION, type, value));
  }

  Der tagged(int number) {
    return new Der(new DERTaggedObject(number, value));
  }

  byte[] encoded() {
    try {
      return value.toASN1Primitive().getEncoded(ASN1Encoding.DER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
