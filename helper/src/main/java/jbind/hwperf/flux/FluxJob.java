package jbind.hwperf.flux;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.Text;
import jbind.hwperf.grant.State;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.policy.Job;
import jbind.hwperf.policy.Refusal;
import jbind.hwperf.policy.Scope;
import jbind.hwperf.switches.Host;

/** A job as Flux describes it to a prolog, an epilog or housekeeping. */
public final class FluxJob implements Job {
  /** Flux's default. A site that sets another must tell jbind, and doctor checks that it has. */
  public static final int PROLOG_SECONDS = 1800;

  private static final String PROPERTY = "hwperf";
  private static final String F58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
  private static final int SECONDS = 60;

  private final Host host;
  private final Map<String, String> variables;
  private final String number;

  /** The variables are the broker's or the IMP's; none of them comes from the job. */
  public FluxJob(Host host, Map<String, String> variables) {
    this.host = host;
    this.variables = variables;
    this.number = decimal(variables.getOrDefault("FLUX_JOB_ID", ""));
  }

  /**
   * Housekeeping gets a decimal id, the other hooks F58. It is decoded here so that revoking needs
   * no Flux. Without a UTF-8 locale, Java sees F58's prefix as two unknown characters.
   */
  static String decimal(String id) {
    if (id.matches("[0-9]{1,20}")) {
      return id;
    }
    String digits = id.replaceFirst("^(f|\\P{ASCII}{1,2})", "");
    if (digits.equals(id) || !digits.matches("[" + F58 + "]{1,11}")) {
      throw new BadInputException("FLUX_JOB_ID must be decimal or F58, not " + Text.quote(id));
    }
    BigInteger value = BigInteger.ZERO;
    for (int i = 0; i < digits.length(); i++) {
      BigInteger digit = BigInteger.valueOf(F58.indexOf(digits.charAt(i)));
      value = value.multiply(BigInteger.valueOf(F58.length())).add(digit);
    }
    return value.toString();
  }

  @Override
  public String id() {
    return "flux-" + number;
  }

  @Override
  public int uid() {
    return Job.parseUid("FLUX_JOB_USERID", variables.getOrDefault("FLUX_JOB_USERID", ""));
  }

  @Override
  public int timeout(boolean prolog) {
    return prolog ? PROLOG_SECONDS : Budget.UNLIMITED;
  }

  /** From the jobspec: R lists a node's properties whether or not the job asked for them. */
  @Override
  public Optional<Scope> request() throws IOException {
    JsonObject system =
        json("job", "info", number, "jobspec")
            .getAsJsonObject("attributes")
            .getAsJsonObject("system");
    JsonElement scope = system.get(PROPERTY);
    if (!system.has("constraints") || !asks(system.getAsJsonObject("constraints"), true)) {
      if (scope != null) {
        throw new Refusal("the hwperf attribute only narrows a request; add --requires=hwperf");
      }
      return Optional.empty();
    }
    return Optional.of(
        Scope.parse(
            scope == null ? "" : scope.isJsonPrimitive() ? scope.getAsString() : scope.toString()));
  }

  @Override
  public void confirmAlone() throws IOException {
    int rank = Text.number("the broker's rank", flux("getattr", "rank"), 0, Integer.MAX_VALUE);
    ResourceSet node = new ResourceSet(json("kvs", "get", "resource.R"));
    ResourceSet job = new ResourceSet(json("job", "info", number, "R"));
    if (!job.hasProperty(rank, PROPERTY) && !node.hasProperty(rank, PROPERTY)) {
      throw new Refusal("this node lacks the hwperf property; require it of every node");
    }
    if (!job.holdsAllOf(node, rank)) {
      throw new Refusal("the job does not hold all the node's cores and GPUs; use -N and -x");
    }
  }

  /** An exception of this severity ends nothing; whoever is attached to the job sees it. */
  @Override
  public void tell(String reason) throws IOException {
    String line = "hwperf was refused on " + host.read("/proc/sys/kernel/hostname") + ": " + reason;
    try {
      flux("job", "raise", "--severity=4", "--type=hwperf", number, "jbind: " + line);
    } finally {
      new State(host).leaveNotice(id(), line);
    }
  }

  /** Whether the constraint (RFC 31) names the property other than to avoid it. */
  static boolean asks(JsonObject constraint, boolean positive) {
    for (String operator : List.of("properties", "and", "or", "not")) {
      if (constraint.has(operator)) {
        for (JsonElement operand : constraint.getAsJsonArray(operator)) {
          if (operator.equals("properties")
              ? operand.getAsString().equals(positive ? PROPERTY : "^" + PROPERTY)
              : asks(operand.getAsJsonObject(), positive != operator.equals("not"))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private JsonObject json(String... arguments) throws IOException {
    return JsonParser.parseString(flux(arguments)).getAsJsonObject();
  }

  private String flux(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("/usr/bin/env", "flux"));
    command.addAll(List.of(arguments));
    Map<String, String> passed = new HashMap<>(variables);
    passed.keySet().retainAll(List.of("PATH", "FLUX_URI"));
    return host.ask(SECONDS, passed, command.toArray(String[]::new)).check().output();
  }
}
