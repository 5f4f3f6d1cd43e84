package jbind.account;

import static jbind.account.Use.COMMUNICATION;
import static jbind.account.Use.CROWDED;
import static jbind.account.Use.FILES;
import static jbind.account.Use.IDLE;
import static jbind.account.Use.NEIGHBOURS;
import static jbind.account.Use.SERIAL;
import static jbind.account.Use.UNEXPLAINED;
import static jbind.account.Use.USEFUL;
import static jbind.samples.Column.BUSIEST;
import static jbind.samples.Column.MAJOR_FAULTS;
import static jbind.samples.Column.READS;
import static jbind.samples.Column.READ_BYTES;
import static jbind.samples.Column.RUN;
import static jbind.samples.Column.SOME_ON_DISK;
import static jbind.samples.Column.SPIN;
import static jbind.samples.Column.STORED_BYTES;
import static jbind.samples.Column.SYSTEM;
import static jbind.samples.Column.WRITES;
import static jbind.samples.Column.WRITTEN_BYTES;

/**
 * Divides one rank's cores over one interval among the uses. All its time in MPI counts as
 * communication here, since only the other ranks can show what it waited for.
 *
 * <p>Amounts are for each second: a thread that runs all the time is 1.
 */
final class RankDivision {
  /**
   * What the rank had of its node.
   *
   * @param slots the threads that its cores could run at once
   * @param delay for how long its threads wanted a CPU and had none
   * @param taken the part of that in which others had its cores
   * @param piled the part in which its threads queued for one core while another was free
   * @param paging what its faults are: files, if it maps them and memory is not short
   */
  record Setting(double slots, double delay, double taken, double piled, Use paging) {}

  /** No call, byte or fault costs more than these, so more time than that has another cause. */
  private static final double SECONDS_PER_CALL = 20e-6;

  private static final double SECONDS_PER_BYTE = 5e-9;
  private static final double WAIT_PER_FAULT = 0.01;
  private static final double CPU_PER_FAULT = 0.001;

  /** With a longer queue than this for each core, the kernel's time goes into switching. */
  private static final double LONG_QUEUE = 0.5;

  private final Activity activity;
  private final Setting setting;
  private final double slots;
  private final Parts parts = new Parts();

  private RankDivision(Activity activity, Setting setting) {
    this.activity = activity;
    this.setting = setting;
    slots = setting.slots();
  }

  /** Takes the shares of the time that were in MPI, and in MPI's calls on files. */
  static Parts of(Activity activity, Setting setting, double inMpi, double inMpiFiles) {
    RankDivision division = new RankDivision(activity, setting);
    double blockedOutside = division.divideRunning(inMpi, inMpiFiles);
    if (activity.isSeen()) {
      division.divideFreeCores(blockedOutside);
      division.divideSystemTime(inMpi - inMpiFiles, inMpiFiles);
    }
    return division.parts;
  }

  /** Returns the share of the time in which the whole rank was blocked outside MPI. */
  private double divideRunning(double inMpi, double inMpiFiles) {
    double working = Math.max(0, activity.rate(RUN) - activity.rate(SPIN));
    double blocked = blocked(working);
    double offCpu = inMpi * activity.rank.offCpuInMpi();
    double blockedInMpi =
        Shares.within(
            blocked - (1 - inMpi),
            offCpu * Shares.of(blocked, blocked + setting.delay()),
            Math.min(blocked, inMpi));
    double cpuInMpi = inMpi - Math.max(offCpu, blockedInMpi);

    parts.add(UNEXPLAINED, 1);
    double taken = parts.move(UNEXPLAINED, NEIGHBOURS, setting.taken() / slots);
    parts.move(UNEXPLAINED, USEFUL, (working - cpuInMpi) / slots);
    parts.move(UNEXPLAINED, FILES, inMpiFiles * (1 - taken));
    parts.move(UNEXPLAINED, COMMUNICATION, (inMpi - inMpiFiles) * (1 - taken));
    // Ranks that share a core wait in MPI for each other's turn.
    parts.move(COMMUNICATION, CROWDED, queue() / slots);
    return blocked - blockedInMpi;
  }

  /** The delay that the job's own threads explain. */
  private double queue() {
    return setting.delay() - setting.taken();
  }

  /**
   * The exact times bound the share in which no thread could run, and the sampled states choose
   * within the bounds. For one thread the bounds are equal.
   */
  private double blocked(double working) {
    double least = Math.max(0, 1 - working - setting.delay());
    double most = Math.max(least, 1 - activity.rate(BUSIEST));
    // Threads that each sleep by themselves are seldom all asleep, yet more would not help.
    boolean sleepApart =
        activity.rank.threads() >= slots && activity.oneRunning < 0.1 + 4 * activity.allBlocked;
    boolean followOne = activity.rank.hasTeams() && activity.rank.processes() <= 1;
    return sleepApart || followOne ? most : Shares.within(least, activity.allBlocked, most);
  }

  private void divideFreeCores(double blocked) {
    double onDisk = parts.move(UNEXPLAINED, FILES, blocked * activity.diskShare());
    parts.move(UNEXPLAINED, IDLE, blocked - onDisk);
    parts.move(UNEXPLAINED, CROWDED, Math.min(activity.rate(SPIN), queue()) / slots);
    double together = 1 - activity.oneRunning - activity.allBlocked;
    parts.move(UNEXPLAINED, CROWDED, Math.min(setting.piled() / slots, together));
    if (activity.rank.hasTeams()) {
      // A team waits for its slowest thread.
      parts.move(UNEXPLAINED, NEIGHBOURS, setting.taken() / slots * (slots - 1));
    }
    onDisk += parts.move(UNEXPLAINED, FILES, activity.rate(SOME_ON_DISK) / slots);
    parts.move(FILES, setting.paging(), Math.min(onDisk, faults() * WAIT_PER_FAULT));
    if (slots > 1.05) {
      parts.move(UNEXPLAINED, SERIAL, 1);
    }
  }

  private double faults() {
    return activity.rate(MAJOR_FAULTS);
  }

  /** Time in the kernel is useful unless faults, files or a long queue explain it. */
  private void divideSystemTime(double inMessages, double inMpiFiles) {
    double system = Math.max(0, activity.rate(SYSTEM) - inMpiFiles);
    system -= lose(setting.paging(), Math.min(system, faults() * CPU_PER_FAULT));

    double bytes = activity.rate(READ_BYTES) + activity.rate(WRITTEN_BYTES);
    double calls = activity.rate(READS) + activity.rate(WRITES);
    double most = calls * SECONDS_PER_CALL + bytes * SECONDS_PER_BYTE;
    // The kernel counts pipes and MPI's sockets as reads and writes too.
    double surely = Math.min(system, most) * Shares.of(activity.rate(STORED_BYTES), bytes);
    double alone = activity.rank.processes() <= 1 ? Math.min(system - inMessages, most) : 0;
    system -= lose(FILES, Math.max(surely, alone));

    if (queue() > LONG_QUEUE * slots) {
      parts.move(USEFUL, CROWDED, (system - inMessages - activity.rate(SPIN)) / slots);
    }
  }

  /** The rank's other cores may have waited for that CPU time. Returns as much as was useful. */
  private double lose(Use use, double cpu) {
    double lost = parts.move(USEFUL, use, cpu / slots);
    parts.move(SERIAL, use, lost * (slots - 1));
    return lost * slots;
  }
}
