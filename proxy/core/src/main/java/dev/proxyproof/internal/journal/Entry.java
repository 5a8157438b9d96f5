package dev.proxyproof.internal.journal;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line of the journal. */
public sealed interface Entry
    permits Attempt, Entry.Start, Entry.Dns, Entry.Reply, Entry.Close, Entry.Event, Entry.End {
  long seq();

  Instant time();

  /**
   * Opens a run.
   *
   * @param settings what the workload was given, as evidence for remedies; never a secret
   * @param caseName the scenario's case; empty when it has cases and none was laid over it; null
   *     when it has none, or the journal does not say
   */
  record Start(
      long seq,
      Instant time,
      Coverage coverage,
      Map<String, String> settings,
      @Nullable String caseName)
      implements Entry {
    public Start(long seq, Instant time, Coverage coverage, Map<String, String> settings) {
      this(seq, time, coverage, settings, null);
    }

    /** The name of the pod that the lab ran in, or null. */
    public @Nullable String pod() {
      return settings.get("pod");
    }

    public Start withCase(@Nullable String name) {
      return new Start(seq, time, coverage, settings, name);
    }
  }

  /**
   * A name look-up.
   *
   * @param refused whether the name was answered as not existing
   * @param search the search domain that it ends in, if it was refused for that
   */
  record Dns(
      long seq,
      Instant time,
      String host,
      String type,
      List<String> answers,
      boolean refused,
      @Nullable String clientAddress,
      @Nullable ClientProcess process,
      @Nullable String clientName,
      @Nullable String search)
      implements Entry {
    public Dns(
        long seq,
        Instant time,
        String host,
        String type,
        List<String> answers,
        boolean refused,
        @Nullable String clientAddress,
        @Nullable ClientProcess process) {
      this(seq, time, host, type, answers, refused, clientAddress, process, null, null);
    }

    Dns sentBy(String name) {
      return new Dns(seq, time, host, type, answers, refused, clientAddress, process, name, search);
    }
  }

  /** The far end of a forwarded tunnel sent its first byte. */
  record Reply(long seq, Instant time, long of) implements Entry {}

  /** The end of a request's response, or of a tunnel. Bytes in are the client's. */
  record Close(
      long seq, Instant time, long of, long bytesIn, long bytesOut, long durationMs, Ending ended)
      implements Entry {}

  /** How an exchange ended, and on whose side. */
  enum Ending {
    COMPLETE,
    /** The client left, or its upload broke, before the response was whole. */
    ABORTED,
    /** The origin or a fault cut the response. */
    TRUNCATED,
    /** It was quiet for too long. */
    IDLE,
    /** The lab was reset or closed. */
    STOPPED
  }

  /** Any other kind, also one that this version does not know. */
  record Event(long seq, Instant time, String kind, Map<String, String> fields) implements Entry {
    /** Traffic went where the placement could not name it; {@code reason} and {@code remedy}. */
    public static final String BLIND_SPOT = "blind-spot";

    /** Connections were left unrecorded; {@code reason} and {@code remedy}. */
    public static final String JOURNAL_INCOMPLETE = "journal-incomplete";

    /** A node asked the Kubernetes API to join; {@code name} and {@code step}. */
    public static final String NODE = "node";

    /** DHCP gave or renewed an {@code address}, to a {@code mac} that may have a {@code name}. */
    public static final String LEASE = "lease";

    /** A place from which a verdict can judge; an optional {@code name}. */
    public static final String CHECKPOINT = "checkpoint";

    /**
     * The TLS handshake in a forwarded tunnel failed; {@code of}, the tunnel's number, and {@code
     * reason}.
     */
    public static final String HANDSHAKE_FAILED = "handshake-failed";

    /** The lab ended processes that outlived the command; {@code children} has their names. */
    public static final String CHILDREN_ENDED = "children-ended";

    /** A captured JVM started a {@code program} outside the lab, at the line {@code from}. */
    public static final String CHILD_PROCESS = "child-process";

    /** A captured JVM used a {@code client} that was built before capture began. */
    public static final String OLDER_CLIENT = "older-client";

    /** A Java handler threw an {@code exception} for {@code host}, at the line {@code from}. */
    public static final String HANDLER_FAILED = "handler-failed";

    /** An update replaced the faults, so {@link Detail#FAULT_RULE} counts in the new list. */
    public static final String FAULTS_REPLACED = "faults-replaced";

    /** The scenario's install config failed a check; {@code reason} and {@code remedy}. */
    public static final String INVALID_CONFIG = "invalid-config";

    /** A VM reported a failure, or never reported done; {@code reason} and {@code remedy}. */
    public static final String GUEST_FAILED = "guest-failed";
  }

  /**
   * Closes a run.
   *
   * @param exit the workload's exit status; null when there was none, or the lab ended it
   */
  record End(long seq, Instant time, @Nullable Integer exit, Stop stop) implements Entry {}

  /** What ended a run. */
  enum Stop {
    /** The workload exited, or a lab without one was closed. */
    FINISHED,
    /** Every expectation was met, under {@code until: expectations}. */
    EXPECTATIONS,
    TIMEOUT,
    INTERRUPTED
  }
}
