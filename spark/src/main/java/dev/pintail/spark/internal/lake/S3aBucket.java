package dev.pintail.spark.internal.lake;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.model.Names;
import dev.pintail.spark.internal.lake.S3aConfiguration.Setting;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The S3A settings that apply to one bucket. No message shows a value, as some are secret. */
record S3aBucket(S3aConfiguration configuration, String name) {
  Optional<Setting> find(String... names) {
    return configuration.find(name, names);
  }

  @Nullable String text(String... names) {
    return find(names).map(Setting::value).orElse(null);
  }

  boolean flag(String setting, boolean fallback) {
    Setting found = find(setting).orElse(null);
    return found == null
        ? fallback
        : switch (Names.fold(found.value())) {
          case "true" -> true;
          case "false" -> false;
          default -> throw invalid(found, "true or false");
        };
  }

  /** Refuses a setting unless it has a harmless value, in lower case. */
  void refuse(String setting, String what, String... harmless) {
    Setting found = find(setting).orElse(null);
    if (found != null && !List.of(harmless).contains(Names.fold(found.value()))) {
      throw unsupported(found, what);
    }
  }

  static LakeException invalid(Setting setting, String expected) {
    return ErrorCode.INVALID_ARGUMENT.error("%s must be %s.", setting.key(), expected);
  }

  LakeException unsupported(Setting setting, String what) {
    return ErrorCode.UNSUPPORTED.error(
        "%s asks for %s, which is not supported, so Pintail does not use the bucket \"%s\". Change"
            + " the setting, or override it under fs.s3a.bucket.%s.",
        setting.key(), what, name, name);
  }
}
