package jbind.doctor;

import static jbind.doctor.DottedKeys.array;
import static jbind.doctor.DottedKeys.at;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * Settings that a site lost by adding jbind's. Flux merges the tables of its files, but keeps only
 * the last of each array. These are warnings, because a site may mean to replace an array.
 */
record FluxArrayCheck(SortedMap<Path, JsonObject> files) {
  private static final String INVENTORY = "resource.config";

  void run(Reporter report) {
    compare(INVENTORY, "\"hwperf\"", report);
    compare("job-manager.plugins", "perilog", report);
    compare("ingest.validator.plugins", "jbind_validator.py", report);
    compare("ingest.validator.args", "--hwperf-", report);

    Optional<Path> ours = lastToSet(INVENTORY, "\"hwperf\"");
    if (ours.isPresent() && !setting("resource.path").isEmpty()) {
      report.warning(
          INVENTORY + " in " + ours.get() + " makes Flux ignore resource.path",
          "remove one; flux R set-property adds hwperf to the file in resource.path");
    }
  }

  private void compare(String key, String mark, Reporter report) {
    Optional<Path> ours = lastToSet(key, mark);
    if (ours.isEmpty()) {
      return;
    }
    JsonArray kept = array(files.get(ours.get()), key);
    for (Path earlier : setting(key)) {
      List<JsonElement> lost =
          array(files.get(earlier), key).asList().stream()
              .filter(entry -> !kept.contains(entry))
              .toList();
      if (!lost.isEmpty()) {
        report.warning(
            "%s in %s replaces that in %s, so Flux loses %s%s"
                .formatted(
                    key,
                    ours.get(),
                    earlier,
                    lost.get(0),
                    lost.size() > 1 ? " and " + (lost.size() - 1) + " more" : ""),
            "keep your entries and jbind's in one array, in one file");
      }
    }
  }

  /** The file whose array counts, if that array holds the mark of jbind's entry. */
  private Optional<Path> lastToSet(String key, String mark) {
    return setting(key).stream()
        .max(Path::compareTo)
        .filter(file -> at(files.get(file), key).toString().contains(mark));
  }

  private List<Path> setting(String key) {
    return files.keySet().stream().filter(file -> !at(files.get(file), key).isJsonNull()).toList();
  }
}
