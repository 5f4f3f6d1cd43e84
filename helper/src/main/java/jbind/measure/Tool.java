package jbind.measure;

import com.google.gson.annotations.SerializedName;

/** The programs that do the counting. */
public enum Tool {
  @SerializedName("perf")
  PERF("perf"),
  @SerializedName("likwid")
  LIKWID("likwid-perfctr"),
  @SerializedName("profile")
  PROFILE("jbind-profiled");

  final String program;

  Tool(String program) {
    this.program = program;
  }
}
