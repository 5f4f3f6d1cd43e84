# Every key of version 0.3. Later releases must read this file as it is.
binding:
  options: off
  partitions:
    trial: smt:1
    GPU: on
profiling:
  partitions: trial, GPU
  library: true
  summaries: /var/log/jbind
hwperf:
  perf_event_paranoid: -1
  likwid_lock: /run/lock/likwid
  intel_gpu: false
  sysctls:
    kernel.kptr_restrict: 0
  nvidia: true
  nvidia_services: [nvidia-persistenced]
  nvidia_after_reload: nvidia-smi -pl 400
  monitoring:
    units: [collectd, ldmsd@sampler.service]
    commands:
      - pause: dcgmi profile --pause
        resume: dcgmi profile --resume
  counter_holders: drain
  command_timeout: 30
  hook_timeout: 300
