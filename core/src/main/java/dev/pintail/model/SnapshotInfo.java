package dev.pintail.model;

/** A snapshot, with what it changed and why. */
public record SnapshotInfo(Snapshot snapshot, ChangeSummary changes, CommitInfo commit) {}
