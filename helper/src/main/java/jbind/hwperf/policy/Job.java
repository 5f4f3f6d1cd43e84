package jbind.hwperf.policy;

import java.io.IOException;
import java.util.Optional;
import jbind.base.BadInputException;
import jbind.base.Text;

/** The job that a hook runs for, as its scheduler describes it. Any exception means no grant. */
public interface Job {
  /** The scheduler and its job id, such as {@code slurm-12}; the same in every hook. */
  String id();

  int uid();

  /** The seconds after which the scheduler kills this job's prolog, or else its epilog. */
  int timeout(boolean prolog) throws IOException;

  /** Empty for an ordinary job. */
  Optional<Scope> request() throws IOException;

  /**
   * Returns only if facts that the user cannot set show that the job has this node alone.
   *
   * @throws Refusal if they do not
   */
  void confirmAlone() throws IOException;

  /** Passes the reason for a refusal on to the job's owner. */
  void tell(String reason) throws IOException;

  /** User ids are unsigned, and directories do hand out ids above 2^31. */
  static int parseUid(String variable, String text) {
    try {
      return Integer.parseUnsignedInt(text);
    } catch (NumberFormatException e) {
      throw new BadInputException(variable + " must be a user id, not " + Text.quote(text), e);
    }
  }
}
