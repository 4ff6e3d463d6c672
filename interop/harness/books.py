"""What the bank's ledger says, against which its accounts are checked."""

from collections import defaultdict

from harness.bank import ACCOUNTS, OPENING_BALANCE

_SIGN = "CASE WHEN change_type IN ('insert', 'update_postimage') THEN 1 ELSE -1 END"


class Books:
    """Which snapshot made each transfer, and so the balances at every snapshot."""

    def __init__(self, side, opening):
        self.opening = opening
        self.last = side.snapshot()
        self.flushes, self.merges, self.rewrites = (
            {
                int(snapshot)
                for (snapshot,) in side.rows(
                    f"SELECT snapshot_id FROM lake.snapshots() WHERE changes['{kind}'] IS NOT NULL"
                )
            }
            for kind in ("flushed_inlined", "merge_adjacent", "rewrite_delete")
        )
        self._entries = self._read_entries(side)

    def transfers(self):
        """The amounts of each. It must have been made once, in a snapshot of its own."""
        found, snapshots = defaultdict(dict), set()
        for snapshot, transfer, account, amount in self._entries:
            assert account not in found[transfer], f"transfer {transfer} was made twice"
            found[transfer][account] = amount
            snapshots.add((snapshot, transfer))
        assert len(dict(snapshots)) == len(snapshots) == len(found)
        return found

    def check_feed(self, side, first, last):
        """Each snapshot changes the balances by its entries, and adds or loses no account."""
        changes = _numbers(
            side,
            f"SELECT snapshot_id, id, sum({_SIGN} * balance) AS amount, sum({_SIGN}) AS added"
            f" FROM lake.table_changes('accounts', {first}, {last})"
            " GROUP BY ALL HAVING amount <> 0 OR added <> 0",
        )
        assert changes == [
            (snapshot, account, amount, 0)
            for snapshot, _, account, amount in self._entries
            if first <= snapshot <= last
        ], side.name

    def check_insertions(self, side):
        """Each snapshot writes its entries, and the balances that they lead to."""
        assert self._read_entries(side) == self._entries, side.name
        balances, expected = [OPENING_BALANCE] * ACCOUNTS, []
        for snapshot, _, account, amount in self._entries:
            balances[account] += amount
            expected.append((snapshot, account, balances[account]))
        written = _numbers(
            side,
            f"SELECT snapshot_id, id, balance FROM {self._insertions('accounts')}"
            f" WHERE NOT list_contains({sorted(self.rewrites)}, snapshot_id)",
        )
        assert written == expected, side.name

    def check_versions(self, side, versions):
        balances, made = [OPENING_BALANCE] * ACCOUNTS, 0
        for version in sorted(versions):
            while made < len(self._entries) and self._entries[made][0] <= version:
                *_, account, amount = self._entries[made]
                balances[account] += amount
                made += 1
            at, where = f"AT (VERSION => {version})", f"{side.name}: version {version}"
            found = _numbers(side, f"SELECT id, balance FROM accounts {at}")
            assert sum(balance for _, balance in found) == ACCOUNTS * OPENING_BALANCE, where
            assert found == list(enumerate(balances)), where
            totals = f"SELECT count(*), coalesce(sum(amount), 0) FROM ledger {at}"
            assert _numbers(side, totals) == [(made, 0)], where

    def _read_entries(self, side):
        return _numbers(
            side, f"SELECT snapshot_id, transfer, account, amount FROM {self._insertions('ledger')}"
        )

    def _insertions(self, table):
        span = f"{self.opening + 1}, {self.last}"
        return f"ducklake_table_insertions('lake', 'main', '{table}', {span})"


def _numbers(side, query):
    return sorted(tuple(map(int, row)) for row in side.engine.execute(query))
