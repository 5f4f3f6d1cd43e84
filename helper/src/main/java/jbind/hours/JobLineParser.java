package jbind.hours;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jbind.base.Text;

/** Reads the JSON of one job. A user wrote it, so every value is checked. */
final class JobLineParser {
  private static final int VERSION = 1;
  private static final int MOST_DEPTH = 16;
  private static final int MOST_NAME_CHARS = 255;
  private static final int MOST_NODES = 48;
  private static final int MOST_CORES = 10_000_000;
  private static final int MOST_GPUS = 1_000_000;
  private static final double MOST_SECONDS = 366 * 86_400;
  private static final double MOST_CORE_HOURS = 20e6;
  private static final double MOST_GPU_HOURS = 2e6;

  /** The writer rounds each share, so their sum may miss 1 by this much. */
  private static final double ROUNDING = 0.0101;

  private static final List<String> JOB_KEYS =
      List.of("jbind_job", "user", "seconds", "cores", "account");
  private static final List<String> NODE_KEYS = List.of("host", "cores", "blamed");

  private final JsonReader json;
  private final List<ReportedJob.ListedNode> nodes = new ArrayList<>();
  private String cluster = "";
  private String user = "";
  private String program = "";
  private double seconds;
  private int cores;
  private int gpus;
  private double[] coreShares;
  private double[] gpuShares;

  private JobLineParser(String text) {
    json = new JsonReader(new StringReader(text));
    json.setStrictness(Strictness.STRICT);
    json.setNestingLimit(MOST_DEPTH);
  }

  static ReportedJob parse(String text) throws BadLineException {
    try {
      return new JobLineParser(text).job();
    } catch (IOException | IllegalStateException e) {
      throw new BadLineException("it is not the JSON of a job");
    }
  }

  private ReportedJob job() throws IOException, BadLineException {
    Set<String> keys = new HashSet<>();
    for (json.beginObject(); json.hasNext(); ) {
      value(newKey(keys));
    }
    json.endObject();
    require(json.peek() == JsonToken.END_DOCUMENT, "text follows the job");
    require(keys.containsAll(JOB_KEYS) && !user.isEmpty(), "a key is missing");
    checkNodes();
    HeldHours hours =
        new HeldHours(
            hours(Resource.CORE, cores, coreShares, MOST_CORE_HOURS),
            hours(Resource.GPU, gpus, gpuShares, MOST_GPU_HOURS));
    return new ReportedJob(cluster, user, program, cores, hours, nodes);
  }

  private void value(String key) throws IOException, BadLineException {
    switch (key) {
      case "jbind_job" ->
          require(whole(key, 1, Integer.MAX_VALUE) == VERSION, "its version is newer");
      case "cluster" -> cluster = name(key);
      case "user" -> user = name(key);
      case "program" -> program = name(key);
      case "id", "partition", "ended", "ending" -> name(key);
      case "seconds" -> seconds = number(key, 0, MOST_SECONDS);
      case "cores" -> cores = whole(key, 1, MOST_CORES);
      case "gpus" -> gpus = whole(key, 0, MOST_GPUS);
      case "account" -> coreShares = shares(Resource.CORE);
      case "gpu_account" -> gpuShares = skipsNull() ? null : shares(Resource.GPU);
      case "nodes" -> readNodes();
      default -> json.skipValue();
    }
  }

  private HoursByUse hours(Resource resource, int count, double[] shares, double most)
      throws BadLineException {
    if (shares == null) {
      return new HoursByUse(resource);
    }
    double held = count * seconds / 3600;
    require(held <= most, "it claims too many hours");
    return new HoursByUse(resource, held, shares);
  }

  private double[] shares(Resource resource) throws IOException, BadLineException {
    double[] shares = new double[resource.uses().size()];
    Arrays.fill(shares, Double.NaN);
    double sum = 0;
    Set<String> keys = new HashSet<>();
    for (json.beginObject(); json.hasNext(); ) {
      String word = newKey(keys);
      int use = resource.uses().indexOf(word);
      if (use < 0) {
        throw new BadLineException("the cause " + Text.quote(word) + " is unknown");
      }
      if (!skipsNull()) {
        shares[use] = number(word, 0, 1);
        sum += shares[use];
      }
    }
    json.endObject();
    require(Math.abs(sum - 1) <= ROUNDING, "its shares do not add up to 1");
    return shares;
  }

  private void readNodes() throws IOException, BadLineException {
    for (json.beginArray(); json.hasNext(); ) {
      require(nodes.size() < MOST_NODES, "it lists too many nodes");
      nodes.add(node());
    }
    json.endArray();
  }

  private ReportedJob.ListedNode node() throws IOException, BadLineException {
    String host = "";
    int ownCores = 0;
    boolean blamed = false;
    Set<String> keys = new HashSet<>();
    for (json.beginObject(); json.hasNext(); ) {
      switch (newKey(keys)) {
        case "host" -> host = name("host");
        case "cores" -> ownCores = whole("cores", 0, MOST_CORES);
        case "blamed" -> blamed = json.nextBoolean();
        default -> json.skipValue();
      }
    }
    json.endObject();
    require(keys.containsAll(NODE_KEYS) && !host.isEmpty(), "a key of a node is missing");
    return new ReportedJob.ListedNode(host, ownCores, blamed);
  }

  private void checkNodes() throws BadLineException {
    Set<String> hosts = new HashSet<>();
    long listedCores = 0;
    for (ReportedJob.ListedNode node : nodes) {
      require(hosts.add(node.name()), "it lists a node twice");
      listedCores += node.cores();
    }
    require(listedCores <= cores, "its nodes have more cores than the job");
  }

  /** Other tools may take either value of a repeated key, and would disagree with this one. */
  private String newKey(Set<String> seen) throws IOException, BadLineException {
    String key = json.nextName();
    require(seen.add(key), "it repeats a key");
    return key;
  }

  private boolean skipsNull() throws IOException {
    boolean isNull = json.peek() == JsonToken.NULL;
    if (isNull) {
      json.nextNull();
    }
    return isNull;
  }

  private String name(String key) throws IOException, BadLineException {
    requireValue(json.peek() == JsonToken.STRING, key, "is not text");
    String name = json.nextString();
    requireValue(name.length() <= MOST_NAME_CHARS, key, "is too long");
    return name;
  }

  private int whole(String key, int least, int most) throws IOException, BadLineException {
    double number = number(key, least, most);
    requireValue(number == (int) number, key, "is not a whole number");
    return (int) number;
  }

  private double number(String key, double least, double most)
      throws IOException, BadLineException {
    requireValue(json.peek() == JsonToken.NUMBER, key, "is not a number");
    double number = json.nextDouble();
    requireValue(number >= least && number <= most, key, "is out of range");
    return number;
  }

  private static void requireValue(boolean holds, String key, String fault)
      throws BadLineException {
    if (!holds) {
      throw new BadLineException("'" + key + "' " + fault);
    }
  }

  private static void require(boolean holds, String reason) throws BadLineException {
    if (!holds) {
      throw new BadLineException(reason);
    }
  }
}
