package jbind.hwperf.flux;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import jbind.base.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FluxJobTest {
  private static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }

  private static ResourceSet resources(String entries) {
    return new ResourceSet(
        json("{execution: {R_lite: [" + entries + "], properties: {hwperf: '[1,20000-20001]'}}}"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"6731191091817518", "ƒuZZybuNNy", "fuZZybuNNy", "\uFFFD\uFFFDuZZybuNNy"})
  void everySpellingOfAnIdIsOneJob(String id) {
    assertEquals("6731191091817518", FluxJob.decimal(id));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "f", "f0", "abc", "../1", "-1", "f222222222222"})
  void anythingElseIsNoId(String id) {
    assertThrows(BadInputException.class, () -> FluxJob.decimal(id));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          {properties: [fast, hwperf]};                           true
          {and: [{ranks: [0]}, {or: [{properties: [hwperf]}]}]};  true
          {not: [{properties: ["^hwperf"]}]};                     true
          {not: [{not: [{properties: [hwperf]}]}]};               true
          {properties: ["^hwperf"]};                              false
          {not: [{properties: [hwperf]}]};                        false
          {properties: [nohwperf]};                               false
          {hostlist: [hwperf]};                                   false
          {};                                                     false
          """)
  void intentIsFoundAnywhereInTheConstraint(String constraint, boolean expected) {
    assertEquals(expected, FluxJob.asks(json(constraint), true));
  }

  @Test
  void aloneMeansEveryCoreAndEveryGpuOfThisRank() {
    ResourceSet inventory =
        resources(
            "{rank: '0', children: {core: '0-3'}},"
                + "{rank: '1,20000-20001', children: {core: '0-3', gpu: '0-1'}}");
    ResourceSet cores = resources("{rank: '0-1', children: {core: '0-3'}}");
    assertTrue(cores.holdsAllOf(inventory, 0));
    assertFalse(cores.holdsAllOf(inventory, 1));
    assertFalse(cores.holdsAllOf(inventory, 2));
    assertFalse(resources("{rank: '0', children: {core: '0-2'}}").holdsAllOf(inventory, 0));
    assertTrue(inventory.holdsAllOf(inventory, 20001));
    assertTrue(inventory.hasProperty(20000, "hwperf"));
    assertFalse(inventory.hasProperty(0, "hwperf"));
  }
}
