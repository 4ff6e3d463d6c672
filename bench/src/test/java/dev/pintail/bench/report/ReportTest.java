package dev.pintail.bench.report;

import static dev.pintail.bench.harness.Contender.PINTAIL;
import static dev.pintail.bench.harness.Contender.REFERENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class ReportTest {
  private static final Row TIME =
      Row.of("a < b", Unit.MILLISECONDS, Map.of(PINTAIL, 2.0, REFERENCE, 8.0));
  private static final Row RATE =
      Row.of("rate", Unit.COMMITS_PER_SECOND, Map.of(PINTAIL, 2.0, REFERENCE, 8.0));
  private static final Row ALONE = Row.ofPintail("alone", Unit.MILLISECONDS, 2);

  @Test
  void lessTimeIsFasterAndALowerRateIsSlower() {
    assertThat(MarkdownTable.line(TIME.timesAsFast(3)))
        .isEqualTo("| a < b | 2 ms | 8 ms |  |  | 4× | ≥ 3× as fast | met (4×) |");
    assertThat(MarkdownTable.line(RATE.timesAsFast(3))).endsWith("| **missed** (0.25×) |");
    assertThat(MarkdownTable.line(TIME.atMostTimes(0.2, REFERENCE)))
        .endsWith("| **missed** (0.25×) |");
  }

  @Test
  void targetAgainstAnAbsentPeerIsNeitherMetNorMissed() {
    assertThat(MarkdownTable.line(ALONE.timesAsFast(3))).endsWith("| not measured |");
  }

  @Test
  void chartIsWellFormedAndHasOnlyRowsWithARatio() throws Exception {
    byte[] svg = new RatioChart(List.of(TIME, RATE, ALONE)).svg().getBytes(UTF_8);

    Document chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(svg));

    assertThat(chart.getDocumentElement().getTextContent())
        .contains("a < b", "rate")
        .doesNotContain("alone");
  }
}
