package dev.pintail.internal.catalog.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import dev.pintail.testkit.DamagedText;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The addresses are only parsed. Nothing connects to them. */
class PostgresAddressFuzzTest {
  private static final List<String> ADDRESSES =
      List.of(
          "host=localhost port=5432 dbname=lake user=me password='it\\'s a secret'",
          "dbname = a\\ b sslmode=require connect_timeout=5 host=one,two port=1,2",
          "postgresql://me:p%40ss@localhost:5432/lake?sslmode=disable&application_name=x",
          "postgres://[::1]:5432,localhost:5433/lake");

  @Property(tries = 5_000, seed = "1")
  void aDamagedAddressIsUnderstoodOrRefused(@ForAll Random random) {
    try {
      PostgresAddress address =
          PostgresAddress.parse(DamagedText.of(ADDRESSES, random), Map.of(), Map.of());
      assertThat(address.hosts()).isNotEmpty();
    } catch (LakeException e) {
      assertThat(e.code()).isIn(ErrorCode.INVALID_ARGUMENT, ErrorCode.UNSUPPORTED);
    }
  }
}
