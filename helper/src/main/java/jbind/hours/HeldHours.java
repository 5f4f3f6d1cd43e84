package jbind.hours;

/** The core-hours and GPU-hours of a job, a user, a program, a node or the whole site. */
public record HeldHours(HoursByUse cores, HoursByUse gpus) {
  HeldHours() {
    this(new HoursByUse(Resource.CORE), new HoursByUse(Resource.GPU));
  }

  public HoursByUse of(Resource resource) {
    return resource == Resource.CORE ? cores : gpus;
  }

  void add(HeldHours more, double part) {
    cores.add(more.cores, part);
    gpus.add(more.gpus, part);
  }
}
