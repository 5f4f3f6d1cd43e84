package jbind.topology.read;

import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import jbind.base.BadInputException;
import jbind.base.Limits;
import jbind.base.Text;

/** An element of hwloc's XML, with the attributes and {@code info} pairs that jbind uses. */
final class Element {
  /** The key of the text within an element. It is kept only in the matrices of GPU links. */
  static final String TEXT = "#text";

  private static final int DEPTH = 64;
  private static final int ELEMENTS = 16 * Limits.IDS;
  private static final Set<String> TAGS =
      Set.of(
          "topology",
          "object",
          "cpukind",
          "memattr",
          "memattr_value",
          "distances2",
          "distances2hetero");
  private static final Set<String> NUMBER_TAGS = Set.of("indexes", "u64values");
  private static final Set<String> KEYS =
      Set.of(
          ("version type subtype Type name os_index gp_index cpuset online_cpuset depth"
                  + " local_memory pci_busid pci_type forced_efficiency target_obj_gp_index value"
                  + " CPUModel CoreType LinuxCapacity FrequencyMaxMHz DAXType NVIDIAUUID AMDUUID"
                  + " GPUVendor OpenCLDeviceType LevelZeroSubdevices NodeGUID Address"
                  + " Port1State Port2State Port3State Port4State Port1LID Port2LID Port3LID Port4LID"
                  + " pci_link_speed GPUModel OSRelease")
              .split(" "));

  final String tag;
  final List<Element> children = new ArrayList<>(0);
  private final Map<String, String> values = new HashMap<>(4);

  private Element(String tag) {
    this.tag = tag;
  }

  /** Returns the {@code topology} element. */
  static Element parse(byte[] xml) {
    String text = ascii(xml);
    // The parser never sees the prolog, so there is no DTD and no entity for it to load.
    int start = text.indexOf("<topology");
    if (start < 0) {
      throw new BadInputException(text.isBlank() ? "it is empty" : "it has no <topology> element");
    }
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    try {
      return read(factory.createXMLStreamReader(new StringReader(text.substring(start))));
    } catch (XMLStreamException e) {
      if (!text.contains("</topology>")) {
        throw new BadInputException("it is cut short, before </topology>", e);
      }
      long line = text.substring(0, start + 1).lines().count() - 1;
      line += e.getLocation() == null ? 1 : e.getLocation().getLineNumber();
      throw new BadInputException("its XML is malformed at line " + line, e);
    }
  }

  /** hwloc writes only ASCII. Given bytes, the parser would report bad ones on stderr. */
  private static String ascii(byte[] xml) {
    byte[] kept = new byte[xml.length];
    int count = 0;
    for (byte b : xml) {
      if (b > 0) {
        kept[count++] = b;
      }
    }
    return new String(kept, 0, count, StandardCharsets.US_ASCII);
  }

  private static Element read(XMLStreamReader xml) throws XMLStreamException {
    Element document = new Element("");
    Deque<Element> open = new ArrayDeque<>(List.of(document));
    int kept = 0;
    while (xml.hasNext()) {
      int event = xml.next();
      if (event == XMLStreamConstants.END_ELEMENT) {
        open.pop();
      } else if (event == XMLStreamConstants.START_ELEMENT) {
        Element element = new Element(xml.getLocalName());
        if (open.peek().isLinkMatrix() && NUMBER_TAGS.contains(element.tag)) {
          // This reads the end tag too.
          element.values.put(TEXT, xml.getElementText());
          open.peek().children.add(element);
          requireRoom(++kept);
          continue;
        }
        if (element.tag.equals("info")) {
          open.peek()
              .put(xml.getAttributeValue(null, "name"), xml.getAttributeValue(null, "value"));
        } else if (TAGS.contains(element.tag)) {
          for (int i = 0; i < xml.getAttributeCount(); i++) {
            element.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
          }
          open.peek().children.add(element);
          requireRoom(++kept);
        }
        open.push(element);
        if (open.size() > DEPTH) {
          throw new BadInputException("it is nested more than " + DEPTH + " deep");
        }
      }
    }
    if (document.children.isEmpty()) {
      throw new BadInputException("it has no <topology> element");
    }
    return document.children.get(0);
  }

  private static void requireRoom(int kept) {
    if (kept > ELEMENTS) {
      throw new BadInputException("it has more than " + ELEMENTS + " objects");
    }
  }

  boolean isLinkMatrix() {
    return tag.startsWith("distances2")
        && (Matrices.BANDWIDTHS.contains(get("name")) || get("name").equals(Matrices.HOPS));
  }

  private void put(String key, String value) {
    if (key != null && value != null && KEYS.contains(key)) {
      values.put(key, value.strip());
    }
  }

  /** Empty if absent. */
  String get(String key) {
    return values.getOrDefault(key, "");
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  /** Whether this is an object of that type. */
  boolean is(String type) {
    return get("type").equalsIgnoreCase(type);
  }

  /** In lower case. Version 1 has it as an info pair. */
  String subtype() {
    return get(has("subtype") ? "subtype" : "Type").toLowerCase(Locale.ROOT);
  }

  int osIndex() {
    return Text.number("the os_index of a " + get("type"), get("os_index"), 0, Limits.IDS - 1);
  }

  /** A size or a speed; 0 if it is absent or not a number. */
  double amount(String key) {
    try {
      return has(key) ? Long.parseLong(get(key)) : 0;
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** Reads a mask: 32-bit words, the highest first, of which an empty one is zero. */
  BitSet mask(String key) {
    String mask = get(key);
    BitSet bits = new BitSet();
    for (int end = mask.length(), base = 0; end >= 0; base += Integer.SIZE) {
      if (base >= Limits.IDS || mask.length() > Limits.IDS) {
        throw new BadInputException("it has CPU numbers above " + (Limits.IDS - 1));
      }
      int start = mask.lastIndexOf(',', end - 1) + 1;
      String word = mask.substring(start, end).strip();
      String digits = word.regionMatches(true, 0, "0x", 0, 2) ? word.substring(2) : word;
      try {
        int value = word.isEmpty() ? 0 : Integer.parseUnsignedInt(digits, 16);
        for (; value != 0; value &= value - 1) {
          bits.set(base + Integer.numberOfTrailingZeros(value));
        }
      } catch (NumberFormatException e) {
        throw new BadInputException("the " + key + " " + Text.quote(mask) + " is not a mask", e);
      }
      end = start - 1;
    }
    return bits;
  }
}
