package dev.yonder.io;

import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.error.CheckpointException;
import dev.yonder.io.Manifest.Item;
import dev.yonder.io.Manifest.Part;
import dev.yonder.io.Manifest.Piece;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The steps of one save. Rank 0 makes a generation, each rank writes its file, and rank 0 commits the manifest. */
final class Save {
    private final Team team;
    private final List<Source> sources;
    private final List<Item> items;
    private final CheckpointFolder folder;
    private final String purpose;

    /** @param region this rank's box, if the item is an array */
    record Source(Item item, @Nullable OwnedBox region, Runnable fence, Writer writer) {}

    interface Writer {
        void write(PartWriter out) throws IOException;
    }

    Save(Team team, Path path, List<Source> sources) {
        this.team = team;
        this.sources = sources;
        this.items = sources.stream().map(Source::item).toList();
        this.folder = new CheckpointFolder(path);
        this.purpose = "save a checkpoint to " + path;
    }

    void run() {
        boolean leads = team.rank() == 0;
        List<Item> first = team.broadcast(0, items, Codec.listOf(Codec.of(Item.class)));
        CollectiveStep.run(team, purpose, () -> {
            if (!first.equals(items)) {
                throw new CheckpointException(
                        "rank 0 saves " + first + ", and rank " + team.rank() + " " + items, null);
            }
        });
        sources.forEach(source -> source.fence.run());
        try (folder) {
            long[] generation = {CollectiveStep.get(team, purpose, () -> leads ? folder.begin() : 0L)};
            try {
                team.broadcast(0, generation);
                Part own = CollectiveStep.get(team, purpose, () -> write(folder.part(generation[0], team.rank())));
                List<Part> parts = team.gather(0, own, Codec.of(Part.class));
                CollectiveStep.run(team, purpose, () -> {
                    if (leads) {
                        commit(generation[0], parts);
                    }
                });
            } catch (CheckpointException e) {
                if (leads) {
                    folder.tidy();
                }
                throw e;
            }
        }
    }

    private Part write(Path file) throws IOException {
        try (PartWriter out = new PartWriter(file)) {
            List<Piece> pieces = new ArrayList<>();
            for (Source source : sources) {
                long start = out.position();
                source.writer.write(out);
                OwnedBox region = source.region;
                pieces.add(new Piece(
                        start,
                        out.position() - start,
                        region == null
                                ? List.of()
                                : Arrays.stream(region.owned.from).boxed().toList(),
                        region == null
                                ? List.of()
                                : Arrays.stream(region.owned.to).boxed().toList()));
            }
            return new Part(out.position(), out.finish(), pieces);
        } catch (NoSuchFileException e) {
            throw new CheckpointException(
                    "rank " + team.rank() + " does not see " + file.getParent()
                            + ", which rank 0 has made; all ranks need the same folder, on a file system that they share",
                    e);
        }
    }

    private void commit(long generation, List<Part> parts) throws IOException {
        for (int index = 0; index < sources.size(); index++) {
            checkWhole(index, parts);
        }
        folder.commit(new Manifest(generation, ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN), items, parts));
        folder.tidy();
    }

    private void checkWhole(int index, List<Part> parts) {
        OwnedBox region = sources.get(index).region;
        if (region != null
                && region.cells()
                        != parts.stream()
                                .mapToLong(part -> OwnedBox.Corners.of(
                                                part.pieces().get(index))
                                        .cells())
                                .sum()) {
            throw new CheckpointException("'" + items.get(index).name() + "' belongs to another team", null);
        }
    }
}
