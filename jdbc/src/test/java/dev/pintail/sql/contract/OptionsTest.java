package dev.pintail.sql.contract;

import org.junit.jupiter.api.Test;

class OptionsTest extends OnEveryCatalog {
  @Test
  void narrowestScopeWinsAndOptionsAreStored() {
    run(
        """
        CREATE SCHEMA cold; CREATE TABLE a (n INT); CREATE TABLE cold.b (n INT); CREATE TABLE cold.c (n INT);
        CALL set_option('parquet_compression', 'GZIP');
        CALL set_option('parquet_compression', 'zstd', schema => 'cold');
        CALL set_option('parquet_compression', 'uncompressed', schema => 'cold', table_name => 'c');
        CALL set_option('target_file_size', '2MB')
        """);
    reopen();
    run("INSERT INTO a FROM range(20); INSERT INTO cold.b FROM a; INSERT INTO cold.c FROM a");
    expect(
        "SELECT parse_path(file_name)[-2], compression FROM parquet_metadata('%s/**/*.parquet')"
            .formatted(data),
        "a|GZIP",
        "b|ZSTD",
        "c|UNCOMPRESSED");
    expect(
        "SELECT value, scope, scope_entry FROM options() WHERE option_name IN"
            + " ('parquet_compression', 'target_file_size')",
        "gzip|GLOBAL|null",
        "zstd|SCHEMA|cold",
        "uncompressed|TABLE|cold.c",
        "2000000|GLOBAL|null");
  }

  @Test
  void commitMessageIsKeptAndCanBeRequired() {
    run("CALL set_option('require_commit_message', true)");
    refused("CREATE TABLE a AS FROM range(20)", "23000", "set_commit_message");
    run(
        "BEGIN; CREATE TABLE a (n INT); CALL set_commit_message('Ada', 'it''s {SNAPSHOT_ID}',"
            + " extra_info => '{}'); COMMIT");
    expect(
        "SELECT author, commit_message, commit_extra_info FROM snapshots() WHERE snapshot_id = 1",
        "Ada|it's {SNAPSHOT_ID}|{}");
  }
}
