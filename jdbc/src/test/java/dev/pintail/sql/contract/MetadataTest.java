package dev.pintail.sql.contract;

import org.junit.jupiter.api.Test;

class MetadataTest extends OnEveryCatalog {
  @Test
  void metadataTablesAndFunctionsDescribeWhatWasCommitted() {
    run(
        "CREATE TABLE wells AS SELECT range AS depth FROM range(5, 45); DELETE FROM wells WHERE"
            + " depth < 20");
    expect(
        "SELECT table_name, record_count, delete_count FROM %s JOIN %s USING (table_id) JOIN %s USING (data_file_id)"
            .formatted(metadata("table"), metadata("data_file"), metadata("delete_file")),
        "wells|40|15");
    expect(
        "SELECT min_value, max_value, contains_null FROM " + metadata("table_column_stats"),
        "5|44|false");
    expect(
        "SELECT snapshot_id, changes FROM snapshots()",
        "0|{schemas_created=[main]}",
        "1|{tables_created=[main.wells], tables_inserted_into=[1]}",
        "2|{tables_deleted_from=[1]}");
    expect("SELECT table_name, file_count, delete_file_count FROM table_info()", "wells|1|1");
    expect(
        "SELECT delete_file FROM ducklake_list_files('lake', 'wells', snapshot_version => 1)",
        "null");
    expect("FROM last_committed_snapshot()", "2");
    expect("SELECT data_path FROM settings()", data + "/");
  }
}
