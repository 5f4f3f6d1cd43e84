package jbind.hwperf.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jbind.base.Text;
import jbind.config.Section;
import jbind.config.SiteConfig;

/** The keys under {@code hwperf}. */
public final class HwperfKeys {
  private static final Settings DEFAULTS = Settings.DEFAULTS;

  private HwperfKeys() {}

  public static Settings read(SiteConfig config) {
    Section hwperf = config.hwperf();
    hookTimeout(config);
    return new Settings(
        hwperf.number("perf_event_paranoid", DEFAULTS.paranoid(), -1, 2),
        likwidLock(hwperf),
        hwperf.flag("intel_gpu", DEFAULTS.intelGpu()),
        sysctls(hwperf.section("sysctls")),
        new Settings.Nvidia(
            hwperf.flag("nvidia", DEFAULTS.nvidia().enabled()),
            units(hwperf, "nvidia_services", DEFAULTS.nvidia().services()),
            hwperf.text("nvidia_after_reload", "")),
        monitoring(hwperf.section("monitoring").allow("units", "commands")),
        holders(hwperf),
        hwperf.number("command_timeout", DEFAULTS.seconds(), 1, 3600));
  }

  /** The seconds that the site allows a hook, where its scheduler's own files do not tell. */
  public static int hookTimeout(SiteConfig config) {
    Section hwperf = config.hwperf();
    return hwperf.text("hook_timeout", "").isEmpty()
        ? Budget.UNLIMITED
        : hwperf.number("hook_timeout", 0, 1, 86_400);
  }

  private static String likwidLock(Section hwperf) {
    String path = hwperf.text("likwid_lock", DEFAULTS.likwidLock());
    if (List.of("off", "false", "no", "").contains(path.toLowerCase(Locale.ROOT))) {
      return "";
    }
    if (!path.matches("/\\p{Print}+")) {
      throw hwperf.error(
          "likwid_lock", "likwid_lock must be an absolute path or off, not " + Text.quote(path));
    }
    return path;
  }

  private static Map<String, String> sysctls(Section sysctls) {
    Map<String, String> files = new LinkedHashMap<>();
    for (String key : sysctls.keys()) {
      String name = sysctls.spelling(key);
      if (!name.matches("\\w[\\w-]*+([./][\\w-]++){1,8}")) {
        throw sysctls.error(
            key, Text.quote(name) + " is not a sysctl's full name, such as kernel.kptr_restrict");
      }
      files.put("/proc/sys/" + name.replace('.', '/'), sysctls.required(key));
    }
    return Collections.unmodifiableMap(files);
  }

  private static Settings.Monitoring monitoring(Section monitoring) {
    List<Settings.Pause> commands = new ArrayList<>();
    for (Section pair : monitoring.sections("commands")) {
      pair.allow("pause", "resume");
      commands.add(new Settings.Pause(pair.required("pause"), pair.required("resume")));
    }
    return new Settings.Monitoring(units(monitoring, "units", List.of()), List.copyOf(commands));
  }

  private static List<String> units(Section section, String key, List<String> otherwise) {
    List<String> units = section.texts(key, otherwise);
    for (String unit : units) {
      if (!unit.matches("\\w[\\w@:.\\\\-]*")) {
        throw section.error(key, Text.quote(unit) + " is not a unit's name; list units as [a, b]");
      }
    }
    return units;
  }

  private static Settings.Holders holders(Section hwperf) {
    String text = hwperf.text("counter_holders", DEFAULTS.holders().name());
    for (Settings.Holders choice : Settings.Holders.values()) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw hwperf.error(
        "counter_holders", "counter_holders must be kill or drain, not " + Text.quote(text));
  }
}
