package dev.pintail.sql.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.TestCatalog;
import dev.pintail.testkit.TestS3;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A store that answers 500 or 503. */
@Tag("slow")
class S3ErrorsTest {
  private static final Pattern REQUEST_LINE = Pattern.compile("([A-Z]+) (/\\S*) HTTP/1");

  private final TcpProxy proxy = new TcpProxy(TestS3.shared().port());
  private CheckedLake lake;

  @BeforeEach
  void createLake(@TempDir Path directory) {
    lake = new CheckedLake(Site.local(TestCatalog.SQLITE, directory).onS3(proxy.port()));
  }

  @AfterEach
  void close() throws IOException {
    try (proxy) {
      lake.close();
    }
  }

  /** The first request for each method and path fails, after the store has served it or before. */
  @ParameterizedTest
  @CsvSource({"500, InternalError, true", "503, ServiceUnavailable, false"})
  void passingErrorsDoNotReachTheUser(int status, String code, boolean served) {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    Set<String> failedMethods = ConcurrentHashMap.newKeySet();
    proxy.use(
        (link, request) -> {
          Matcher line = REQUEST_LINE.matcher(new String(request, ISO_8859_1));
          if (line.lookingAt() && seen.add(line.group())) {
            failedMethods.add(line.group(1));
            if (served) {
              replaceReply(link, error(status, code));
            } else {
              link.answer(error(status, code));
            }
          }
          link.forward(request);
        });
    for (Operation operation : List.of(Operation.DELETE_MANY, Operation.CHECKPOINT)) {
      Step step = lake.prepare(operation);
      lake.session().run(step.statements());
      lake.check(step, Optional.empty());
    }
    proxy.use(TcpProxy.Rule.FORWARD);
    assertThat(failedMethods).contains("PUT", "GET", "POST");
    lake.audit();
  }

  @Test
  void aLastingErrorFailsTheStatementAndNamesTheFile() {
    Step step = lake.prepare(Operation.INSERT_FILE);
    proxy.use(
        (link, request) -> {
          if (new String(request, ISO_8859_1).startsWith("PUT /")) {
            replaceReply(link, error(500, "InternalError"));
          }
          link.forward(request);
        });
    Optional<LakeException> failure = CheckedLake.attempt(step, lake.session());
    proxy.use(TcpProxy.Rule.FORWARD);

    assertThat(failure.map(LakeException::code)).contains(ErrorCode.STORAGE);
    assertThat(failure.get()).hasMessageContainingAll("lake/main/a/", ".parquet", "500");
    lake.check(step, failure);
    lake.perform(Operation.INSERT_FILE);
    lake.audit();
  }

  private static void replaceReply(TcpProxy.Link link, byte[] error) {
    link.onReply(
        reply -> {
          boolean interim = new String(reply, ISO_8859_1).startsWith("HTTP/1.1 100");
          if (!interim) {
            link.answer(error);
          }
          return interim;
        });
  }

  private static byte[] error(int status, String code) {
    String body = "<Error><Code>" + code + "</Code></Error>";
    return String.join(
            "\r\n",
            "HTTP/1.1 " + status + " " + code,
            "Connection: close",
            "Content-Length: " + body.length(),
            "",
            body)
        .getBytes(ISO_8859_1);
  }
}
