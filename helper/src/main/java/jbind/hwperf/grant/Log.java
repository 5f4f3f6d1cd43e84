package jbind.hwperf.grant;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Map;
import jbind.base.Text;
import jbind.hwperf.switches.Failures;
import jbind.hwperf.switches.Host;

/** One syslog line for each grant, refusal and revocation. */
record Log(Host host, PrintWriter out) {
  private static final int SECONDS = 5;

  void notice(String event) {
    out.println("jbind: " + send("notice", event));
  }

  /** Logs an error, and returns an exception for the caller to throw. */
  IOException error(String event, Exception cause) {
    return new IOException(send("err", event), cause);
  }

  private String send(String level, String event) {
    String line = Text.oneLine("hwperf " + event);
    try {
      host.ask(SECONDS, Map.of(), "logger", "-t", "jbind", "-p", "authpriv." + level, "--", line);
    } catch (IOException e) {
      out.println("jbind: not in syslog: " + Failures.cause(e));
    }
    return line;
  }
}
