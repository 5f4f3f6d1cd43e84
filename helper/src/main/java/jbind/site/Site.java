package jbind.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import jbind.base.BadInputException;
import jbind.base.IdSet;
import jbind.binding.PinnedParent;
import jbind.binding.Step;
import jbind.config.SiteConfig;
import jbind.gpu.VisibleGpus;
import jbind.options.Option;
import jbind.options.Options;
import jbind.placement.CpuLimits;
import jbind.protocol.Reply;
import jbind.protocol.Request;
import jbind.protocol.Survey;
import jbind.topology.Cores;
import jbind.topology.Gpu;
import jbind.topology.Node;
import jbind.topology.Snapshot;
import jbind.topology.read.Topologies;
import jbind.topology.read.TopologyFile;

/**
 * This node and its site's defaults. They come from the snapshot in the request where there is one,
 * which spares loading libhwloc and YAML; otherwise the reply carries one for next time.
 */
public final class Site {
  private static final String ISOLATED = "/sys/devices/system/cpu/isolated";

  private final Request request;
  private final SiteDefaults defaults;
  private final String problem;
  private final String nodeSnapshot;
  private Node discovered;
  private String pinned = "";
  private boolean profilesUnasked;
  private Options commandLineOptions = Options.NONE;

  public Site(Request request) {
    this.request = request;
    String[] parts =
        (request.has("snapshot") ? request.get("snapshot") : readConfig()).split("\n", 3);
    defaults = SiteDefaults.parse(parts[0]);
    problem = parts[1];
    nodeSnapshot = parts[2];
  }

  /**
   * The start of a snapshot. A broken file must not stop jobs. It may have said {@code off}, so
   * only the jobs that ask are bound.
   */
  private static String readConfig() {
    try {
      return SiteDefaults.read(SiteConfig.load(SiteConfig.PATH)) + "\n\n";
    } catch (BadInputException e) {
      return SiteDefaults.OFF + "\n" + e.getMessage() + "\n";
    }
  }

  /** The job's CPU quota, and the CPUs that the kernel was booted to leave alone. */
  public CpuLimits limits() {
    int quota = request.has("quota") ? request.count("quota") : CpuLimits.NONE.threads();
    try (InputStream list = new FileInputStream(ISOLATED)) {
      return new CpuLimits(quota, IdSet.parse(ISOLATED, new String(list.readAllBytes(), UTF_8)));
    } catch (IOException e) {
      // Some sandboxes have no such file.
      return new CpuLimits(quota, IdSet.EMPTY);
    }
  }

  /** The node that the launch is on, as JBIND_TOPOFILE describes it if that is set. */
  public Node node() {
    if (request.has("topofile")) {
      return TopologyFile.read(request.get("topofile"));
    }
    if (!nodeSnapshot.isEmpty()) {
      return Snapshot.read(nodeSnapshot);
    }
    if (discovered == null) {
      discovered = Topologies.thisNode();
    }
    return discovered;
  }

  /** Ranks that share all that the launcher itself may use. */
  public Step inheritedStep(int ranks) {
    Node node = node();
    List<VisibleGpus> visible = List.of(request.gpus(node).inheritedGpus());
    Step step =
        new Step(
                node,
                ranks,
                request.cpus(node),
                request.mems(node),
                visible,
                request.inherited(),
                List.of())
            .withLimits(limits());
    // A launcher's request says whether there is such a runtime. `jbind run` can only suspect it.
    if (!request.has("launcher")
        && ranks > 1
        && Cores.within(node.cores(), step.cpus()).size() == 1) {
      String variable = PinnedParent.variable(step);
      pinned = variable.isEmpty() ? "" : PinnedParent.warning(variable, step.cpus());
    }
    return step;
  }

  /**
   * The command line beats JBIND, which beats the site's defaults. Giving any option asks for
   * binding, whatever a weaker source says.
   *
   * @param commandLine null if there is none
   * @param implied the launcher's own defaults. The site's defaults beat all of them except {@code
   *     on}
   */
  public Options options(String commandLine, Options implied) {
    Options options = ofQueue().over(implied);
    if (implied.has(Option.ON)) {
      options = Options.ON.over(options);
    }
    String variable = request.inherited().get("JBIND");
    if (!variable.isEmpty()) {
      options = asking(Options.parse(variable, "JBIND")).over(options);
    }
    commandLineOptions = commandLine == null ? Options.NONE : asking(Options.parse(commandLine));
    options = commandLineOptions.over(options);
    profilesUnasked =
        request.has("queue")
            && defaults.profiles(request.get("queue"))
            && !options.has(Option.PROFILE)
            && !request.usersOptions().isOff();
    return profilesUnasked ? Options.parse("profile").over(options) : options;
  }

  /** A partition's options beat the plugin's default_off, and the site's other options do not. */
  private Options ofQueue() {
    Options general =
        request.has("unasked") ? Options.OFF.over(defaults.options()) : defaults.options();
    Options own = defaults.byQueue().get(request.get("queue"));
    return own == null ? general : asking(own).over(general);
  }

  /** A profile that the site has asked for, and not the user, leaves the job's log as it was. */
  public Reply withManner(Reply reply) {
    if (profilesUnasked) {
      reply.add("quiet", "");
    }
    return profilesUnasked && !defaults.preloads() ? reply.add("no-library", "") : reply;
  }

  private static Options asking(Options options) {
    return options.over(Options.ON);
  }

  /** Starts a reply with a new snapshot for the client to keep, and any warning about the site. */
  public Reply reply() {
    Reply reply = quietReply();
    if (request.inherited().has(Survey.VARIABLE)) {
      reply.survey(commandLineOptions);
    }
    if (!pinned.isEmpty()) {
      reply.say(pinned);
    }
    return problem.isEmpty()
        ? reply
        : reply.say("warning: ignoring the site's defaults: " + problem);
  }

  /** The same for a command that has no use for the site's defaults. */
  public Reply quietReply() {
    boolean worthKeeping = discovered != null && isComplete(discovered);
    return worthKeeping ? new Reply().add("snapshot", snapshot()) : new Reply();
  }

  /** The reply to a job that is not to be bound. A user's own {@code off} is never commented on. */
  public Reply off() {
    return problem.isEmpty() || request.usersOptions().isOff() || request.has("unasked")
        ? new Reply()
        : new Reply().say("warning: binding only jobs that ask for it: " + problem);
  }

  public String snapshot() {
    return defaults + "\n" + problem + "\n" + Snapshot.write(node());
  }

  /** A device cgroup can hide what the driver says of a GPU, and the next job may see more. */
  private static boolean isComplete(Node node) {
    for (Gpu gpu : node.gpus()) {
      if (!gpu.identified()) {
        return false;
      }
    }
    return true;
  }
}
