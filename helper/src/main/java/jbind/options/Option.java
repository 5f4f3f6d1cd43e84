package jbind.options;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.base.Text;
import jbind.topology.Level;

/** The items of the option grammar. Help, the manual and the man pages all print this list. */
public enum Option {
  ON("on", "Bind, even where the site's default is off or a task is alone on its node."),
  OFF("off", "Leave the binding to the scheduler."),
  HELP("help", "Print these options."),
  VERBOSE(
      "verbose[:0|1|2]",
      "Print the map of the first node (1), or of every node with the reasons (2). Short form: v."),
  SMT(
      "smt:N",
      "Hardware threads per core. Default 1, or more where ranks, threads or srun's -c need them."),
  THREADS(
      "threads:N|off",
      "Threads per rank. Default: one for each of its CPUs. off: set no thread variable."),
  GREEDY("greedy:0|1", "With fewer ranks than NUMA domains, let a rank span several. Default 1."),
  GPU(
      "gpu:on|off|all|by-rank|by-block",
      "on, the default: a rank sees its own GPUs. off: place by CPUs alone and leave GPU variables"
          + " untouched. all: keep all the job's GPUs visible, the rank's own first, for programs that use device 0. by-rank: keep"
          + " them all visible, rank i's at index i, for programs that pick by local rank; the default under torchrun and DeepSpeed."
          + " by-block: keep them all visible, rank 0's first, then rank 1's and so on, for programs whose ranks take several GPUs in a row."),
  GPU_OPTIM(
      "gpu_optim:0|1",
      "0: spread over all CPUs first, then give each rank its nearest GPU. Default 1."),
  LINKS(
      "links:0|1",
      "0: give a rank its several GPUs without regard to NVLink, XGMI or Xe Link. Default 1."),
  NIC(
      "nic:on|off|own",
      "Export the choice of NIC to UCX, NCCL, libfabric and Cray MPICH. Default off. own: on"
          + " Slingshot, hide the other ranks' NICs from libfabric, and tell Cray MPICH nothing."),
  NICS(
      "nics:NAME/NAME...",
      "Choose only among these NICs. A name may be a glob; a NIC named in full is never left out."),
  MEM(
      "mem:local|bind|preferred|interleave|hbm",
      "Memory policy over the rank's own NUMA nodes; hbm prefers their high-bandwidth memory."
          + " Default local, the kernel's own."),
  OMP("omp:pin|off", "pin: also export OMP_PLACES and OMP_PROC_BIND. Default off."),
  OMP_PLACES(
      "omp_places",
      "Do not set OMP_PLACES, and leave your CPU lists in it, GOMP_CPU_AFFINITY and KMP_AFFINITY as they are."),
  OMP_PROC_BIND("omp_proc_bind", "Do not set OMP_PROC_BIND."),
  VISIBLE_DEVICES("visible_devices", "Do not set the GPU vendor's variable."),
  RESERVE(
      "reserve:N/l3|numa|socket|node",
      "Leave the first N cores of each such part of the node to the system."),
  ORDER(
      "order:cpu|gpu",
      "cpu, the default: number the ranks as their CPUs lie. gpu: rank i is beside GPU i."),
  EQUAL("equal", "Give all ranks of a node the same number of cores, and leave the rest idle."),
  CORES("cores:N/N...", "The number of cores for each rank of a node. The last number repeats."),
  CPUS(
      "cpus:LIST/LIST...",
      "Your own CPUs for each rank of a node, with + for a comma, as in cpus:0-3+8-11/4-7+12-15."),
  SPARE("spare:N", "Start no OpenMP thread for the last N of each rank's cores."),
  REBIND(
      "rebind",
      "Under jbind-exec, replace whatever CPUs a wrapper gave a rank, and do not warn that Open MPI has another map."),
  DRY_RUN("dry-run", "Print and export the plan, but set no affinity."),
  PROFILE(
      "profile", "When the program or job ends, print how much of its time was useful, and why."),
  LEND(
      "lend",
      "Experimental. Let a rank's spare threads run on the cores of ranks that wait in MPI. Thread"
          + " teams grow only with OMP_DYNAMIC=true.");

  private final String syntax;
  private final String meaning;

  Option(String syntax, String meaning) {
    this.syntax = syntax;
    this.meaning = meaning;
  }

  /** The text that the option {@code help} prints. */
  public static List<String> help() {
    List<String> lines = new ArrayList<>();
    lines.add("options, separated by commas:");
    for (Option option : values()) {
      lines.add("  " + option.syntax);
      lines.add("      " + option.meaning);
    }
    return lines;
  }

  public String key() {
    return syntax.replace('[', ':').split(":", 2)[0];
  }

  /** The option that a lower-case key means. */
  static Option named(String key) {
    String full =
        switch (key) {
          case "v" -> "verbose";
          case "1", "true", "yes" -> "on";
          case "0", "false", "no" -> "off";
          default -> key.replace('_', '-');
        };
    List<String> keys = new ArrayList<>();
    for (Option option : values()) {
      if (option.key().replace('_', '-').equals(full)) {
        return option;
      }
      keys.add(option.key());
    }
    Option nearest = named(Text.nearest(key.replace('=', ' ').split(" ", 2)[0], keys));
    throw new BadInputException(
        "unknown option "
            + Text.quote(key)
            + "; did you mean '"
            + nearest.syntax
            + "'? Separate items with commas; 'help' lists them");
  }

  /** Reads the text after the colon, which is empty if there is none. */
  Object read(String typed) {
    String value = typed.toLowerCase(Locale.ROOT);
    return switch (this) {
      case ON, OFF, HELP -> oneOf(value, "") == 0;
      case VERBOSE -> oneOf(bit(value), "0", "1", "2");
      case SMT -> count(value);
      case THREADS -> List.of("off", "false", "no").contains(value) ? 0 : count(value);
      case GREEDY,
          GPU_OPTIM,
          LINKS,
          EQUAL,
          OMP_PLACES,
          OMP_PROC_BIND,
          VISIBLE_DEVICES,
          REBIND,
          DRY_RUN,
          PROFILE,
          LEND ->
          oneOf(bit(value), "0", "1") == 1;
      case GPU -> gpuMode(bit(value).replace('_', '-'));
      case MEM -> named(value, MemoryMode.values());
      case OMP -> oneOf(value, "off", "pin") == 1;
      case RESERVE -> reservation(value);
      case NIC -> nicMode(bit(value));
      case NICS -> NicNames.parse(typed);
      case ORDER -> oneOf(value, "cpu", "gpu") == 1;
      case CORES -> CoreCounts.parse(value);
      case CPUS -> CpuMap.parse(value);
      case SPARE -> Text.number(syntax, value, 0, Limits.IDS);
    };
  }

  /** The one spelling of an item with a value that {@link #read} gave. */
  String write(Object value) {
    return switch (this) {
      case ON, OFF, HELP -> key();
      case VERBOSE, SMT, RESERVE, NICS, CORES, CPUS, SPARE -> key() + ":" + value;
      case THREADS -> key() + ":" + (value.equals(0) ? "off" : value);
      case GREEDY,
          GPU_OPTIM,
          LINKS,
          EQUAL,
          OMP_PLACES,
          OMP_PROC_BIND,
          VISIBLE_DEVICES,
          REBIND,
          DRY_RUN,
          PROFILE,
          LEND ->
          key() + ((Boolean) value ? ":1" : ":0");
      case GPU -> key() + ":" + ((GpuMode) value).spelling;
      case MEM -> key() + ":" + value.toString().toLowerCase(Locale.ROOT);
      case OMP -> key() + ((Boolean) value ? ":pin" : ":off");
      case NIC -> key() + ":" + ((NicMode) value).spelling;
      case ORDER -> key() + ((Boolean) value ? ":gpu" : ":cpu");
    };
  }

  /** Refuses an item after this one that must be the rest of its list, as in cpus:0-3,8. */
  void refuseAsContinuation(String item) {
    if ((this == CPUS || this == CORES) && Character.isDigit(item.charAt(0))) {
      throw new BadInputException(
          "a comma ends the option "
              + key()
              + ", so "
              + Text.quote(item)
              + " is no part of it; "
              + (this == CPUS ? CpuMap.HOW : "write " + syntax));
    }
  }

  private int count(String value) {
    return Text.number(key() + ":N", value, 1, Limits.IDS);
  }

  private static String bit(String value) {
    return switch (value) {
      case "", "on", "true", "yes" -> "1";
      case "off", "false", "no" -> "0";
      default -> value;
    };
  }

  private GpuMode gpuMode(String value) {
    for (GpuMode mode : GpuMode.values()) {
      if (mode.spelling.equals(value)) {
        return mode;
      }
    }
    throw cannotTake(value);
  }

  private NicMode nicMode(String value) {
    for (NicMode mode : NicMode.values()) {
      if (mode.spelling.equals(value)) {
        return mode;
      }
    }
    throw cannotTake(value);
  }

  private Reservation reservation(String value) {
    String[] parts = value.split("/", 2);
    Level level = named(parts[parts.length - 1].strip(), Level.values());
    return new Reservation(Text.number("the N of " + syntax, parts[0], 0, Limits.IDS), level);
  }

  /** Enum.valueOf would load reflection, which slows every launch that misses the cache. */
  private <E extends Enum<E>> E named(String value, E[] constants) {
    for (E constant : constants) {
      if (constant.name().toLowerCase(Locale.ROOT).equals(value)) {
        return constant;
      }
    }
    throw cannotTake(value);
  }

  /** The position of the value among those allowed. */
  private int oneOf(String value, String... allowed) {
    int position = List.of(allowed).indexOf(value);
    if (position < 0) {
      throw cannotTake(value);
    }
    return position;
  }

  private BadInputException cannotTake(String value) {
    return new BadInputException(
        "option " + key() + " cannot take " + Text.quote(value) + "; write " + syntax);
  }
}
