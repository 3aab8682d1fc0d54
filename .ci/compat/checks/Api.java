package checks;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.config.Options;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiConstructor;
import japicmp.model.JApiField;
import japicmp.model.JApiMethod;
import japicmp.output.stdout.StdoutOutputGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.Modifier;
import javassist.NotFoundException;

/** Has japicmp compare the published jars, and fails on a change that breaks a user's class files or source. */
public final class Api {
    private static final List<String> PUBLISHED =
            List.of("id-core-", "id-segment-", "id-hybrid-", "id-spring-boot-starter-");

    public static void main(String[] args) throws IOException, NotFoundException {
        List<Path> released = jarsOf(Version.released(args));
        List<Path> current = jarsOf(Version.current(args));
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
        options.setOldClassPath(released.stream().map(Path::toString).toList());
        options.setNewClassPath(current.stream().map(Path::toString).toList());

        List<JApiClass> offered = new ArrayList<>();
        for (JApiClass type : new JarArchiveComparator(options).compare(published(released), published(current))) {
            if (type.getOldClass().isPresent() && isOffered(type.getOldClass().get())) {
                offered.add(type);
            }
        }
        List<JApiClass> broken =
                new ArrayList<>(offered.stream().filter(Api::isBroken).toList());
        int brokenCount = broken.size();
        if (brokenCount > 0) {
            Options output = Options.newDefault();
            output.setOutputOnlyModifications(true);
            System.out.print(new StdoutOutputGenerator(output, broken).generate());
        }
        System.out.printf("%d of the release's %d public types are broken%n", brokenCount, offered.size());
        System.exit(brokenCount == 0 && !offered.isEmpty() ? 0 : 1);
    }

    /** japicmp alone takes the members of a package-private interface for public types. */
    private static boolean isOffered(CtClass type) throws NotFoundException {
        CtClass outer = type.getDeclaringClass();
        return !type.getName().contains(".internal.")
                && (Modifier.isPublic(type.getModifiers()) || Modifier.isProtected(type.getModifiers()))
                && (outer == null || isOffered(outer));
    }

    private static boolean isBroken(JApiClass type) {
        return !type.isBinaryCompatible()
                || !type.getCompatibilityChanges().stream().allMatch(JApiCompatibilityChange::isSourceCompatible)
                || !type.getConstructors().stream().allMatch(JApiConstructor::isSourceCompatible)
                || !type.getFields().stream().allMatch(JApiField::isSourceCompatible)
                || !type.getMethods().stream().allMatch(method -> method.isSourceCompatible() || isHarmless(method));
    }

    /**
     * japicmp objects to every new abstract method. But no user can implement a sealed interface, and none has to give
     * an annotation's element that has a default.
     */
    private static boolean isHarmless(JApiMethod method) {
        if (method.getChangeStatus() != JApiChangeStatus.NEW) {
            return false;
        }
        CtClass released = method.getjApiClass().getOldClass().orElseThrow();
        return released.getClassFile2().getAttribute("PermittedSubclasses") != null
                || method.getNewMethod().orElseThrow().getAttribute("AnnotationDefault") != null;
    }

    private static List<Path> jarsOf(Version version) throws IOException {
        try (Stream<Path> jars = Files.list(version.home().resolve("starter"))) {
            return jars.toList();
        }
    }

    private static List<JApiCmpArchive> published(List<Path> jars) {
        return jars.stream()
                .filter(jar -> PUBLISHED.stream().anyMatch(jar.getFileName().toString()::startsWith))
                .map(jar -> new JApiCmpArchive(jar.toFile(), "unversioned"))
                .toList();
    }
}
