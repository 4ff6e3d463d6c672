package dev.pintail.spark.lake;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Spark hides each setting that mentions a password or a secret. A password inside a URL mentions
 * neither.
 */
final class Redaction {
  private static final String SETTING = "spark.redaction.regex";
  private static final Pattern URL_PASSWORD = Pattern.compile("://[^/@]*:.*@");

  private Redaction() {}

  /**
   * Has the UI and SET hide the location. It is too late for an event log, which begins with the
   * settings.
   */
  static void cover(String catalog, String location, SparkConf application, SQLConf session) {
    if (!URL_PASSWORD.matcher(location).find()) {
      return;
    }
    Pattern hidden =
        application
            .get(org.apache.spark.internal.config.package$.MODULE$.SECRET_REDACTION_PATTERN())
            .pattern();
    if (!hidden.matcher(location).find()) {
      if (application.getBoolean("spark.eventLog.enabled", false)) {
        throw new LakeException(
            ErrorCode.INVALID_ARGUMENT,
            "Spark's event log would show the password in the URL of the catalog \"%s\". Give it as spark.sql.catalog.%s.metadata.password."
                .formatted(catalog, catalog));
      }
      application.set(SETTING, hidden.pattern() + "|" + URL_PASSWORD.pattern());
    }
    session.setConfString(SETTING, application.get(SETTING, hidden.pattern()));
  }
}
