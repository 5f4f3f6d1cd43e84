package jbind.base;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdSetTest {
  @Test
  void aListAsTypedIsTheCleanOne() {
    assertEquals("0-3,8", IdSet.parse("--cpus", " 8 , 0 - 2,,3,1\r\n").toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"3-1", "-1", "1-", "1-2-3", "a", "0x3", "1 2", "16384", "0-99999999999"})
  void anythingElseIsRefused(String list) {
    assertThrows(BadInputException.class, () -> IdSet.parse("--cpus", list));
  }

  @Test
  void agreesWithBitSet() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      BitSet one = BitSet.valueOf(random.longs(random.nextInt(3)).toArray());
      BitSet other = BitSet.valueOf(random.longs(random.nextInt(3)).toArray());
      IdSet set = IdSet.parse("", IdSet.of(one).toString());
      assertEquals(IdSet.of(one.stream().toArray()), set);
      assertEquals(one.intersects(other), set.intersects(IdSet.of(other)));
      assertEquals(IdSet.of(one.stream().filter(other::get).toArray()), set.and(IdSet.of(other)));
      one.andNot(other);
      assertEquals(IdSet.of(one), set.minus(IdSet.of(other)));
    }
  }
}
