package jbind.launcher.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jbind.gpu.GpuLookup;
import jbind.gpu.VisibleGpus;
import jbind.topology.Gpu;

/** The GPUs that Slurm gave a step, or each of its tasks. */
public final class StepGpus {
  private static final String GRANTED = "SLURM_STEP_GPUS";

  private StepGpus() {}

  /**
   * A step without GRES has no GPUs. Some sites do not schedule theirs, so a step that has the
   * whole node may ask for them with an option.
   */
  public static VisibleGpus shared(GpuLookup step, boolean claimsWholeNode) {
    List<String> granted = step.inherited().list(GRANTED);
    boolean noGres = granted.isEmpty() && !step.inherited().has("SLURM_JOB_GPUS");
    return noGres && claimsWholeNode ? step.inheritedGpus() : step.granted(granted);
  }

  /**
   * Each task's GPUs under --gpus-per-task or --gpu-bind. With ConstrainDevices every task's
   * variables name the step's first GPUs, whichever it really has, so only its device files tell.
   *
   * @param granted the step's node-wide numbers, from before Slurm narrowed them per task
   */
  public static List<VisibleGpus> perTask(List<GpuLookup> tasks, List<String> granted) {
    Map<Integer, String> files = new TreeMap<>();
    boolean confined = false;
    boolean alike = true;
    for (GpuLookup task : tasks) {
      files.putAll(numberedFiles(task));
      confined |= !task.devices().equals(tasks.get(0).devices());
      alike &= task.inherited().get(GRANTED).equals(tasks.get(0).inherited().get(GRANTED));
    }
    List<String> filesInOrder = new ArrayList<>(files.values());
    List<VisibleGpus> result = new ArrayList<>();
    for (GpuLookup task : tasks) {
      List<String> own = task.inherited().list(GRANTED);
      if (task.knowsDeviceFiles()) {
        result.add(task.granted(own));
      } else if (confined && filesInOrder.size() == granted.size()) {
        List<String> numbers = new ArrayList<>();
        for (String file : numberedFiles(task).values()) {
          numbers.add(granted.get(filesInOrder.indexOf(file)));
        }
        result.add(task.granted(numbers));
      } else if (alike && !own.equals(granted) && (confined || files.size() < granted.size())) {
        result.add(VisibleGpus.unidentified("cannot tell which GPU Slurm gave each task"));
      } else {
        result.add(task.granted(own));
      }
    }
    return result;
  }

  private static Map<Integer, String> numberedFiles(GpuLookup task) {
    boolean nvidia = task.all().isEmpty() || task.all().get(0).vendor() == Gpu.Vendor.NVIDIA;
    String prefix = nvidia ? "/dev/nvidia" : "/dev/dri/renderD";
    Map<Integer, String> files = new TreeMap<>();
    for (String file : task.devices()) {
      if (file.startsWith(prefix)) {
        files.put(Integer.parseInt(file.substring(prefix.length())), file);
      }
    }
    return files;
  }
}
