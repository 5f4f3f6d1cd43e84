package jbind.hwperf.grant;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import jbind.hwperf.policy.Scope;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A closed node with every switch turned on, and a job that asks for all. */
abstract class OnFakeNode {
  FakeNode node;
  Hooks hooks;
  FakeJob job;
  Map<String, String> closed;

  @BeforeEach
  void createNode(@TempDir Path root) throws IOException {
    node = FakeNode.create(root);
    hooks = node.hooks(node.everySwitch());
    job = FakeJob.asking("slurm-1", Scope.ALL);
    closed = node.snapshot();
  }

  void assertAsItWas() throws IOException {
    assertEquals(closed, node.snapshot());
  }

  void assertRefused(String words) throws IOException {
    assertEquals(1, job.told().size(), job.told().toString());
    assertHas(words, job.told().get(0));
    assertAsItWas();
  }

  static void assertHas(String words, String text) {
    assertTrue(text.contains(words), text);
  }
}
