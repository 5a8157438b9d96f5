package dev.proxyproof.internal.simulator.s3;

/** CRC-64/NVME, the default of the AWS CLI, which the JDK lacks. */
final class Crc64Nvme implements java.util.zip.Checksum {
  private static final long REVERSED_POLYNOMIAL = 0x9a6c9329ac4bc9b5L;
  private static final long[] TABLE = new long[256];

  static {
    for (int i = 0; i < TABLE.length; i++) {
      long value = i;
      for (int bit = 0; bit < 8; bit++) {
        value = (value >>> 1) ^ ((value & 1) * REVERSED_POLYNOMIAL);
      }
      TABLE[i] = value;
    }
  }

  private long register = -1;

  @Override
  public void update(int input) {
    register = TABLE[(int) (register ^ input) & 0xff] ^ (register >>> 8);
  }

  @Override
  public void update(byte[] input, int offset, int length) {
    for (int i = offset; i < offset + length; i++) {
      update(input[i]);
    }
  }

  @Override
  public long getValue() {
    return ~register;
  }

  @Override
  public void reset() {
    register = -1;
  }
}
