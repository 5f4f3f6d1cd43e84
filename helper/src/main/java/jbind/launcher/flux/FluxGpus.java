package jbind.launcher.flux;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jbind.base.IdSet;
import jbind.base.Text;
import jbind.gpu.GpuLookup;
import jbind.gpu.GpuVariables;
import jbind.gpu.VisibleGpus;
import jbind.topology.Gpu;
import jbind.variables.Inherited;

/**
 * The GPUs behind Flux's ids. Flux exports the ids unchanged, so they mean what the vendor's
 * runtime makes of them. Any other reading could give two jobs one GPU.
 *
 * @param instanceRocr the brokers' ROCR_VISIBLE_DEVICES, as an outer Slurm job sets it, which AMD's
 *     runtime applies before the ids; null if they have none
 */
public record FluxGpus(GpuLookup job, String instanceRocr) {
  public VisibleGpus held(IdSet ids) {
    List<Gpu> all = job.all();
    if (ids.isEmpty()) {
      return VisibleGpus.NONE;
    }
    if (all.isEmpty()) {
      return VisibleGpus.unidentified("the job has GPUs, but none was found on this node");
    }
    if (!job.knowsDeviceFiles() && all.get(all.size() - 1).index() >= all.size()) {
      return byIndex(ids);
    }
    return new GpuLookup(all, selecting(ids), job.devices()).inheritedGpus();
  }

  /** The job's own GPU variables come from where it was submitted, so Flux's ids replace them. */
  private Inherited selecting(IdSet ids) {
    List<Integer> list = new ArrayList<>();
    for (int id : ids.toArray()) {
      list.add(id);
    }
    Gpu.Vendor vendor = job.all().get(0).vendor();
    Map<String, String> variables = new HashMap<>();
    variables.put(GpuVariables.HIERARCHY, job.inherited().get(GpuVariables.HIERARCHY));
    variables.put(GpuVariables.name(vendor), Text.commas(list));
    if (vendor == Gpu.Vendor.AMD && instanceRocr != null) {
      variables.put(GpuVariables.name(vendor), instanceRocr);
      variables.put("HIP_VISIBLE_DEVICES", Text.commas(list));
    }
    return new Inherited(variables);
  }

  /** In a topology that lacks some GPUs, the position of the others means nothing. */
  private VisibleGpus byIndex(IdSet ids) {
    List<Gpu> held = new ArrayList<>();
    Map<Integer, String> names = new HashMap<>();
    for (Gpu gpu : job.all()) {
      if (ids.contains(gpu.index())) {
        held.add(gpu);
        names.put(gpu.index(), "" + gpu.index());
      }
    }
    return held.size() == ids.size() && instanceRocr == null
        ? new VisibleGpus(held, names, "")
        : VisibleGpus.unidentified("cannot tell where Flux's GPUs " + ids + " are");
  }
}
