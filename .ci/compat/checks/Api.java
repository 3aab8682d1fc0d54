package checks;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiChangeStatus;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.Modifier;
import javassist.NotFoundException;

/** Has japicmp compare the published jars, and fails if a name that the released docs show is broken. */
public final class Api {
    private static final List<String> PUBLISHED =
            List.of("id-core-", "id-segment-", "id-hybrid-", "id-admin-", "id-server-", "id-spring-boot-starter-");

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
        String docs = Files.readString(Version.released(args).home().resolve("docs.txt"));
        List<String> broken =
                offered.stream().flatMap(type -> brokenNames(type, docs).stream()).toList();
        int unexpected = Breaks.report(broken);
        System.out.printf("%d shown names are broken in the release's %d public types%n", unexpected, offered.size());
        System.exit(unexpected == 0 && !offered.isEmpty() ? 0 : 1);
    }

    /** japicmp alone takes the members of a package-private interface for public types. */
    private static boolean isOffered(CtClass type) throws NotFoundException {
        CtClass outer = type.getDeclaringClass();
        return !type.getName().contains(".internal.")
                && (Modifier.isPublic(type.getModifiers()) || Modifier.isProtected(type.getModifiers()))
                && (outer == null || isOffered(outer));
    }

    /** A member counts as shown if the docs have its name as a word, and a constructor if they call it. */
    private static List<String> brokenNames(JApiClass type, String docs) {
        String name = type.getFullyQualifiedName();
        String simpleName = name.replaceFirst(".*[.$]", "");
        List<String> broken = new ArrayList<>();
        if (shows(docs, simpleName) && !type.getCompatibilityChanges().stream().allMatch(Api::isCompatible)) {
            broken.add("type " + name);
        }
        if (shows(docs, "new (\\w+\\.)*" + simpleName) && type.getConstructors().stream().anyMatch(Api::isBroken)) {
            broken.add("constructor " + name);
        }
        type.getFields().stream()
                .filter(field -> isBroken(field) && shows(docs, Pattern.quote(field.getName())))
                .forEach(field -> broken.add("field " + name + "." + field.getName()));
        // A new abstract method breaks those who implement the type, although no docs could show it.
        type.getMethods().stream()
                .filter(method -> isBroken(method) && !isHarmless(method))
                .filter(method -> method.getOldMethod().isEmpty() || shows(docs, Pattern.quote(method.getName())))
                .filter(method -> shows(docs, simpleName) || !isStatic(method))
                .forEach(method -> broken.add("method " + name + "." + method.getName()));
        return broken;
    }

    /** Nobody can call a static method without naming its type. */
    private static boolean isStatic(JApiMethod method) {
        return method.getOldMethod().filter(old -> Modifier.isStatic(old.getModifiers())).isPresent();
    }

    private static boolean shows(String docs, String pattern) {
        return Pattern.compile("\\b" + pattern + "\\b").matcher(docs).find();
    }

    private static boolean isBroken(JApiCompatibility member) {
        return !member.isBinaryCompatible() || !member.isSourceCompatible();
    }

    private static boolean isCompatible(JApiCompatibilityChange change) {
        return change.isBinaryCompatible() && change.isSourceCompatible();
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
        Map<Path, Path> byName = new TreeMap<>();
        for (String folder : List.of("starter", "command/lib")) {
            try (Stream<Path> jars = Files.list(version.home().resolve(folder))) {
                jars.forEach(jar -> byName.putIfAbsent(jar.getFileName(), jar));
            }
        }
        return List.copyOf(byName.values());
    }

    private static List<JApiCmpArchive> published(List<Path> jars) {
        return jars.stream()
                .filter(jar -> PUBLISHED.stream().anyMatch(jar.getFileName().toString()::startsWith))
                .map(jar -> new JApiCmpArchive(jar.toFile(), "unversioned"))
                .toList();
    }
}
