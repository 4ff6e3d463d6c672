package dev.pintail.cli.internal.health;

import dev.pintail.cli.internal.output.Printable;
import java.util.Locale;
import org.jsoup.nodes.Element;

/** Builds pieces of a page. Text only ever becomes a text node or an attribute's value. */
final class Html {
  /** A part of a bar. Its class gives it its colour. */
  record Segment(String className, long value) {}

  private Html() {}

  static Element add(Element parent, String tag, String className) {
    Element child = parent.appendElement(tag);
    return className.isEmpty() ? child : child.attr("class", className);
  }

  static Element text(Element parent, String tag, String className, String text) {
    return add(parent, tag, className).text(Printable.lines(text));
  }

  /** Adds a column to a chart, in which {@code most} reaches the top. */
  static Element column(Element chart, String tooltip, long most, Segment... segments) {
    Element column = add(chart, "div", "column").attr("title", Printable.line(tooltip));
    stack(column, "height", most, segments);
    return column;
  }

  /** Adds a bar, in which {@code most} reaches the right end. */
  static void bar(Element parent, long most, Segment... segments) {
    stack(add(parent, "div", "bar"), "width", most, segments);
  }

  private static void stack(Element parent, String dimension, long most, Segment... segments) {
    for (Segment segment : segments) {
      if (segment.value > 0) {
        double percent = 100.0 * (double) segment.value / (double) most;
        add(parent, "i", segment.className)
            .attr("style", String.format(Locale.ROOT, "%s:%.1f%%", dimension, percent));
      }
    }
  }
}
