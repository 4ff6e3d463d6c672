"""Processes that move money between the accounts of one lake, and remember what they were told."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import count
from threading import Condition, Timer

import duckdb

from harness.engines import Pintail, PintailError, Reference
from harness.history import CLEANUP, FLUSH, MERGE, REWRITE

ACCOUNTS = 500
OPENING_BALANCE = 1000
SETUP = (
    f"CREATE TABLE accounts AS SELECT id, {OPENING_BALANCE}::BIGINT AS balance"
    f" FROM range({ACCOUNTS}) r(id)",
    "CREATE TABLE ledger (transfer BIGINT, account BIGINT, amount BIGINT)",
)

# A payroll touches more rows than the inlining limit, so it writes data files and delete files.
_PAYROLL_SIZE = 24
_PAYROLL_EVERY = 25
_MAINTENANCE = (FLUSH, MERGE, REWRITE, CLEANUP)
_QUICK_START = ("-Xmn32m", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")
_MAINTAINER = "maintainer"
_SECONDS_WITHOUT_PROGRESS = 120


class Bank:
    """Runs until the transfers have been made, and DuckDB, maintenance and kills had their share.

    A transfer is a dict of the amounts by account, which add up to nothing.
    """

    def __init__(self, lake, folder, tellers, transfers):
        self.acknowledged = {}
        # Those whose process was killed before it had answered COMMIT.
        self.in_doubt = {}
        self.counts = Counter()
        self._attach = f"ATTACH 'ducklake:{lake.location}' AS lake"
        self._folder = folder
        self._tellers = [f"teller {n}" for n in range(tellers)]
        # What is due after how many acknowledged transfers.
        self._transfers = transfers
        self._rounds = range(0, transfers, max(20, transfers // 80))
        self._duckdb_transfers = range(10, transfers, max(25, transfers // 50))
        self._kills = range(20, transfers * 3 // 4, max(30, transfers // 20))

        self._ids = count()
        self._changed = Condition()
        self._attached = set()
        self._doomed = set()
        self._duckdb_goes_first = False
        self._stopping = False

    def run(self):
        Pintail.compile(self._folder)
        with ThreadPoolExecutor(len(self._tellers) + 3) as threads:

            def start(*work):
                future = threads.submit(*work)
                future.add_done_callback(lambda done: done.exception() and self._stop())
                return future

            tellers = [start(self._keep_running, name, self._tell) for name in self._tellers]
            others = [
                start(self._keep_running, _MAINTAINER, self._maintain),
                start(self._tell_in_duckdb),
                start(self._doom),
            ]
            try:
                for future in others:
                    future.result()
                self._await_transfers(self._transfers)
            finally:
                self._stop()
        for future in tellers:
            future.result()

    def _keep_running(self, name, work):
        """Starts the process again whenever it has been killed."""
        dice = random.Random(name)
        # A killed JVM leaves its temporary files behind.
        options = [f"-Djava.io.tmpdir={self._folder}", "-XX:-UsePerfData", *_QUICK_START]
        while True:
            with suppress(_Killed), Pintail.start(options, compiled=self._folder) as engine:
                for statement in ("SET threads = 1", self._attach, "USE lake"):
                    engine.execute(statement)
                with self._changing():
                    self._attached.add(name)
                self._await(lambda: len(self._attached) > len(self._tellers))
                return work(name, engine, dice)

    def _tell(self, name, engine, dice):
        seconds_to_commit = 0.02
        while not self._stopping:
            transfer = next(self._ids)
            amounts = _amounts(dice, _PAYROLL_SIZE if transfer % _PAYROLL_EVERY == 0 else 2)
            while not self._stopping and transfer not in self.acknowledged:
                if not self._prepare(engine, transfer, amounts):
                    continue
                self._await(lambda: not self._duckdb_goes_first)
                self.in_doubt[transfer] = amounts
                with self._killed_if_doomed(name, engine, dice.uniform(0, seconds_to_commit)):
                    start = time.monotonic()
                    self._commit(engine, transfer, amounts)
                    seconds_to_commit = time.monotonic() - start
                    del self.in_doubt[transfer]

    def _tell_in_duckdb(self):
        """It makes no payroll: after a retry, its delete files name too early a snapshot."""
        dice = random.Random("duckdb")
        with closing(Reference()) as engine:
            engine.execute(f"{self._attach}; USE lake; SET ducklake_retry_wait_ms = 5")
            for due in self._duckdb_transfers:
                self._await_transfers(due)
                transfer, amounts = next(self._ids), _amounts(dice, 2)
                while not self._stopping and transfer not in self.acknowledged:
                    if self._prepare(engine, transfer, amounts):
                        self._commit(engine, transfer, amounts)
                    # It loses to any commit on its tables. So the tellers then hold theirs back,
                    # and have to commit their open transactions after DuckDB's.
                    with self._changing():
                        self._duckdb_goes_first = transfer not in self.acknowledged

    def _maintain(self, name, engine, dice):
        seconds = 0.05
        while not self._stopping and self.counts["rounds"] < len(self._rounds):
            self._await_transfers(self._rounds[self.counts["rounds"]])
            fatal = dice.choice(_MAINTENANCE)
            for step in _MAINTENANCE:
                self._await(lambda: not self._duckdb_goes_first)
                victim = name if step == fatal else None
                with self._killed_if_doomed(victim, engine, dice.uniform(0, seconds)):
                    start = time.monotonic()
                    # Maintenance must get through, so any error fails the test.
                    report = engine.execute(step)
                    seconds = time.monotonic() - start
                    if step == CLEANUP:
                        self._count("files cleaned up", len(report))
            self._count("rounds")

    def _doom(self):
        """Picks the processes that are killed in their next commit or round of maintenance."""
        for number, due in enumerate(self._kills):
            self._await_transfers(due)
            with self._changing():
                teller = self._tellers[number % len(self._tellers)]
                self._doomed.add(_MAINTAINER if number % 3 == 1 else teller)
            self._await(lambda: self._doomed <= {_MAINTAINER})

    @contextmanager
    def _killed_if_doomed(self, name, engine, delay):
        """Sends SIGKILL while the body runs, or just after."""
        if name not in self._doomed:
            yield
            return
        timer = Timer(delay, engine.kill)
        timer.start()
        try:
            with suppress(RuntimeError, BrokenPipeError):
                yield
        finally:
            timer.join()
        with self._changing():
            self._doomed.remove(name)
            self.counts[f"kills of a {name.split()[0]}"] += 1
        raise _Killed

    def _prepare(self, engine, transfer, amounts):
        """The new balances are absolute, so an update that is lost shows against the ledger."""
        where = f"WHERE id IN {tuple(amounts)}"
        entries = ", ".join(str((transfer, *entry)) for entry in amounts.items())
        engine.execute("BEGIN")
        try:
            found = engine.execute(f"SELECT id, balance FROM accounts {where}")
            balances = sorted((int(account), int(balance)) for account, balance in found)
            assert [account for account, _ in balances] == sorted(amounts)
            cases = " ".join(f"WHEN {a} THEN {balance + amounts[a]}" for a, balance in balances)
            engine.execute(f"UPDATE accounts SET balance = CASE id {cases} END {where}")
            engine.execute(f"INSERT INTO ledger VALUES {entries}")
        except engine.error as error:
            self._count_setback(engine, error)
            engine.execute("ROLLBACK")
            return False
        return True

    def _commit(self, engine, transfer, amounts):
        try:
            engine.execute("COMMIT")
        except engine.error as error:
            self._count_setback(engine, error)
            return
        with self._changing():
            self.acknowledged[transfer] = amounts
            self.counts[f"{engine.name} {'payrolls' if len(amounts) > 2 else 'transfers'}"] += 1

    def _count_setback(self, engine, error):
        """Raises any error that is not a reason to run the transaction again."""
        state = error.state if isinstance(error, PintailError) else None
        text = str(error) if isinstance(error, duckdb.Error) else ""
        if state == "40001" or "onflict" in text or "database is locked" in text:
            self._count(f"{engine.name} conflicts")
        elif state == "58030" or "Cannot open file" in text:
            # Cleanup spares no open transaction. A file that is lost for good stalls the bank.
            self._count(f"{engine.name} missing files")
        else:
            raise error

    def _count(self, what, number=1):
        with self._changing():
            self.counts[what] += number

    def _stop(self):
        with self._changing():
            self._stopping = True

    @contextmanager
    def _changing(self):
        with self._changed:
            yield
            self._changed.notify_all()

    def _await_transfers(self, number):
        self._await(lambda: len(self.acknowledged) >= number)

    def _await(self, condition):
        with self._changed:
            made = None
            while made != len(self.acknowledged):
                made = len(self.acknowledged)
                if self._changed.wait_for(
                    lambda: self._stopping or condition(), _SECONDS_WITHOUT_PROGRESS
                ):
                    return
        raise TimeoutError(f"The bank has stalled: {self.counts}")


class _Killed(Exception):
    pass


def _amounts(dice, size):
    payer, *payees = dice.sample(range(ACCOUNTS), size)
    amounts = {payee: dice.randint(1, 100) for payee in payees}
    return {payer: -sum(amounts.values()), **amounts}
