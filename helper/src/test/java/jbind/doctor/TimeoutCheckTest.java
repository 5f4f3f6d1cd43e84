package jbind.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonParser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jbind.hwperf.slurm.SlurmConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeoutCheckTest {
  private static String severities(Consumer<Reporter> check) {
    List<String> found = new ArrayList<>();
    check.accept(new Reporter("timeout", finding -> found.add(finding.level().name())));
    return String.join(" ", found);
  }

  /** The controller can have a timeout from a file that slurm.conf only includes. */
  @ParameterizedTest
  @CsvSource({
    "'', PrologEpilogTimeout = 65534, 2147483647, ''",
    "PrologEpilogTimeout=60, PrologEpilogTimeout = 60, 2147483647, OK OK",
    "'', PrologEpilogTimeout = 60, 2147483647, ERROR ERROR",
    "'', EpilogTimeout = 60 sec, 60, OK",
    "PrologTimeout=5, PrologTimeout = 5, 60, WARNING"
  })
  void underSlurm(String file, String running, int configured, String expected) {
    SlurmSite.ScontrolFields fields = SlurmSite.ScontrolFields.of(Stream.of(running));
    assertEquals(
        expected,
        severities(report -> TimeoutCheck.slurm(report, configured, new SlurmConf(file), fields)));
  }

  @ParameterizedTest
  @CsvSource({"30m, 2147483647, OK", "1.5m, 2147483647, ERROR", "1.5m, 90, OK", "0, 90, ''"})
  void underFlux(String timeout, int configured, String expected) {
    String config = "{'job-manager': {'prolog': {'timeout': '" + timeout + "'}}}";
    assertEquals(
        expected,
        severities(
            report ->
                TimeoutCheck.flux(
                    report, configured, JsonParser.parseString(config).getAsJsonObject())));
  }
}
