package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Transaction;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.util.ArrayList;
import java.util.List;

/** Remembers what the map tasks of a run's latest shuffles wrote, so that a later attempt can be compared with it. */
final class MapOutputRows {
    private static final int MAPS_PER_ROW = 128;

    /** Later map tasks' record counts are not compared. */
    private static final int MAX_MAPS = 50_000;

    private final Transaction rows;
    private final RunProfile run;

    MapOutputRows(Transaction rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
    }

    MapOutputs of(int shuffleId) {
        String key = run.runId + "/" + shuffleId;
        if (rows.get(RunTables.MAP_OUTPUTS, key) == null) {
            String displaced = RecentRows.admit(rows, run, RunTables.MAP_OUTPUTS, key);
            if (displaced != null && !displaced.equals(key)) {
                forget(displaced);
            }
        }
        return rows.edit(RunTables.MAP_OUTPUTS, key, MapOutputs::new);
    }

    /** Keeps the tasks' record counts, and returns the maps whose earlier attempt wrote another number. */
    List<Integer> noteRecords(int shuffleId, TaskEnds tasks, int[] positions) {
        List<Integer> changed = new ArrayList<>();
        long[] records = {};
        long loadedRow = -1;
        for (int task : positions) {
            long map = tasks.get(TaskColumn.PARTITION, task);
            long written = tasks.get(TaskColumn.SHUFFLE_WRITE_RECORDS, task);
            if (map < 0 || map >= MAX_MAPS || written < 0) {
                continue;
            }
            if (map / MAPS_PER_ROW != loadedRow) {
                loadedRow = map / MAPS_PER_ROW;
                records = records(shuffleId, (int) loadedRow);
            }
            long before = records[(int) (map % MAPS_PER_ROW)];
            records[(int) (map % MAPS_PER_ROW)] = written + 1;
            if (before != 0 && before != written + 1) {
                changed.add((int) map);
            }
        }
        return changed;
    }

    /** By map task, the records of its latest attempt plus one, so that 0 means none yet. */
    private long[] records(int shuffleId, int row) {
        return rows.edit(RunTables.MAP_RECORDS, run.runId + "/" + shuffleId + "/" + row, () -> {
            MapOutputs outputs = of(shuffleId);
            outputs.recordRows = Math.max(outputs.recordRows, row + 1);
            return new long[MAPS_PER_ROW];
        });
    }

    private void forget(String key) {
        MapOutputs outputs = rows.get(RunTables.MAP_OUTPUTS, key);
        for (int row = 0; outputs != null && row < outputs.recordRows; row++) {
            rows.delete(RunTables.MAP_RECORDS, key + "/" + row);
        }
        rows.delete(RunTables.MAP_OUTPUTS, key);
    }
}
