package dev.sleet.bench.torture;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Every ID that one thread drew from one generator, as {@link Run}s in a mapped file. The kernel keeps the pages when the
 * process is killed. A run's count is written last, so a kill loses only the call that was being recorded.
 */
final class Journal implements AutoCloseable {
    static final int RUNS_PER_CHUNK = 1 << 14;

    private static final int FIRST = 0;
    private static final int FLOOR = 8;
    private static final int LAST_BEGAN = 16;
    private static final int FIRST_ENDED = 24;
    private static final int BATCHED = 32;
    private static final int COUNT = 36;
    private static final int RUN_BYTES = 40;
    private static final int CHUNK_BYTES = RUNS_PER_CHUNK * RUN_BYTES;

    private final FileChannel file;
    private ByteBuffer chunk;
    private int at = -RUN_BYTES;

    Journal(Path path) throws IOException {
        this.file = FileChannel.open(path, CREATE_NEW, READ, WRITE);
        this.chunk = addChunk();
    }

    /** Records what one call returned, in its order, whatever that is. */
    void record(long[] ids, long floor, boolean batched, Span call) {
        int start = 0;
        for (int end = 1; end <= ids.length; end++) {
            if (end == ids.length || ids[end] != ids[end - 1] + 1) {
                add(ids[start], end - start, floor, batched, call);
                start = end;
            }
        }
    }

    /** IDs at or below their floor always start a run, so that joining runs hides nothing from the audit. */
    private void add(long first, int count, long floor, boolean batched, Span call) {
        int flag = batched ? 1 : 0;
        int before = at < 0 ? 0 : chunk.getInt(at + COUNT);
        boolean joins = before > 0
                && before <= Integer.MAX_VALUE - count
                && first == chunk.getLong(at + FIRST) + before
                && first > floor
                && flag == chunk.getInt(at + BATCHED);
        if (!joins) {
            at += RUN_BYTES;
            if (at == CHUNK_BYTES) {
                chunk = addChunk();
                at = 0;
            }
            chunk.putLong(at + FIRST, first)
                    .putLong(at + FLOOR, floor)
                    .putLong(at + FIRST_ENDED, call.to())
                    .putInt(at + BATCHED, flag);
        }
        chunk.putLong(at + LAST_BEGAN, call.from());
        VarHandle.storeStoreFence();
        chunk.putInt(at + COUNT, joins ? before + count : count);
    }

    private ByteBuffer addChunk() {
        try {
            return file.map(MapMode.READ_WRITE, file.size(), CHUNK_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Passes on each run, in the order of drawing. */
    static void read(Path path, Consumer<Run> reader) throws IOException {
        try (FileChannel file = FileChannel.open(path, READ)) {
            for (long offset = 0; offset + CHUNK_BYTES <= file.size(); offset += CHUNK_BYTES) {
                ByteBuffer chunk = file.map(MapMode.READ_ONLY, offset, CHUNK_BYTES);
                for (int at = 0; at < CHUNK_BYTES && chunk.getInt(at + COUNT) > 0; at += RUN_BYTES) {
                    reader.accept(new Run(
                            chunk.getLong(at + FIRST),
                            chunk.getInt(at + COUNT),
                            chunk.getLong(at + FLOOR),
                            chunk.getInt(at + BATCHED) == 1,
                            chunk.getLong(at + LAST_BEGAN),
                            chunk.getLong(at + FIRST_ENDED)));
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
