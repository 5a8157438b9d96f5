package dev.proxyproof.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Clients that work at the same time, each on a thread. */
final class Crowd {
  interface Client {
    void work(int number) throws IOException, InterruptedException;
  }

  private Crowd() {}

  /** Gives the seconds until the last has finished. Any client's failure is the run's. */
  static double seconds(int clients, Client client)
      throws InterruptedException, ExecutionException {
    List<Callable<Boolean>> tasks = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      int number = i;
      tasks.add(
          () -> {
            client.work(number);
            return true;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      long start = System.nanoTime();
      for (Future<Boolean> task : threads.invokeAll(tasks, 20, TimeUnit.MINUTES)) {
        task.get();
      }
      return (System.nanoTime() - start) / 1e9;
    } finally {
      threads.shutdownNow();
    }
  }
}
