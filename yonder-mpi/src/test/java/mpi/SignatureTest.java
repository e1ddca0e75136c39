package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignatureTest {
    @Test
    void thePackageHasExactlyTheSignaturesOfOpenMpi() throws IOException, URISyntaxException {
        Path classes = Path.of(
                MPI.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<String> expected = Files.readAllLines(
                Path.of(SignatureTest.class.getResource("open-mpi-5.0.txt").toURI()));
        List<String> actual = Api.of(classes.resolve("mpi"));

        assertThat(expected).hasSizeGreaterThan(700);
        assertThat(actual).containsExactlyInAnyOrderElementsOf(expected);
    }
}
