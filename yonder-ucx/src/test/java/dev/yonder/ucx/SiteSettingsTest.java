package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteSettingsTest {
    @Test
    void theEnvironmentAndEveryFileCountButNotCommentsOrConditionalSections(@TempDir Path root) throws IOException {
        Files.createDirectories(root.resolve("lib"));
        Files.writeString(Files.createDirectories(root.resolve("etc/ucx")).resolve("ucx.conf"), """
                # UCX_COMMENT=1
                [Some machine]
                CPU model=Grace
                UCX_TUNING=1
                [Every machine]
                  UCX_SITE = a:1
                """);
        Files.writeString(root.resolve("ucx.conf"), "UCX_USER=1\n");

        SiteSettings site =
                new SiteSettings(Map.of("HOME", root.toString(), "UCX_VARIABLE", ""), root.resolve("lib/libucs.so.0"));

        assertThat(List.of("UCX_COMMENT", "UCX_TUNING", "UCX_SITE", "UCX_USER", "UCX_VARIABLE"))
                .filteredOn(site::has)
                .containsExactly("UCX_SITE", "UCX_USER", "UCX_VARIABLE");
    }
}
