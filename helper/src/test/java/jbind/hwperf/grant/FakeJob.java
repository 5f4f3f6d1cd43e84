package jbind.hwperf.grant;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jbind.hwperf.policy.Budget;
import jbind.hwperf.policy.Job;
import jbind.hwperf.policy.Refusal;
import jbind.hwperf.policy.Scope;

/** A job whose scheduler's verdict is given. */
record FakeJob(String id, int uid, Optional<Scope> request, boolean alone, List<String> told)
    implements Job {
  static FakeJob asking(String id, Scope scope) throws IOException {
    return new FakeJob(id, FakeNode.grantee(), Optional.of(scope), true, new ArrayList<>());
  }

  static FakeJob ordinary(String id) {
    return new FakeJob(id, 99, Optional.empty(), false, new ArrayList<>());
  }

  @Override
  public int timeout(boolean prolog) {
    return Budget.UNLIMITED;
  }

  @Override
  public void confirmAlone() {
    if (!alone) {
      throw new Refusal("shared\nnode");
    }
  }

  @Override
  public void tell(String reason) {
    told.add(reason);
  }
}
