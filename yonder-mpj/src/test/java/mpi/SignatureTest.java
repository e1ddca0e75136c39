package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Classes that were compiled against MPJ Express must link. The list leaves out only what belongs to its devices. */
class SignatureTest {
    @Test
    void everyMemberOfMpjExpressLinks() throws IOException, URISyntaxException {
        List<String> members = Files.readAllLines(
                Path.of(SignatureTest.class.getResource("mpj-express-0.44.txt").toURI()));
        assertThat(members).hasSizeGreaterThan(180).allSatisfy(SignatureTest::link);
    }

    /** A line has a class, whether the member is static, its name and its descriptor. */
    private static void link(String line) {
        String[] fields = line.split(" ", -1);
        boolean isStatic = fields[1].equals("static");
        boolean isField = !fields[3].startsWith("(");
        MethodType type = MethodType.fromMethodDescriptorString((isField ? "()" : "") + fields[3], null);
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        try {
            Class<?> owner = Class.forName("mpi." + fields[0]);
            if (isField) {
                assertThat(owner.getField(fields[2]).getType()).isEqualTo(type.returnType());
                assertThat(Modifier.isStatic(owner.getField(fields[2]).getModifiers()))
                        .isEqualTo(isStatic);
            } else if (fields[2].equals("<init>")) {
                var _ = owner.getConstructor(type.parameterArray());
            } else {
                var _ = isStatic
                        ? lookup.findStatic(owner, fields[2], type)
                        : lookup.findVirtual(owner, fields[2], type);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(line, e);
        }
    }
}
