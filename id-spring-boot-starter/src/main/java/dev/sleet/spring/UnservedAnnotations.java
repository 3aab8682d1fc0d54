package dev.sleet.spring;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;

/**
 * Warns of an annotated class that none of the application's libraries could fill: a MongoDB document, say, or a row for
 * {@code JdbcTemplate}. It does not stop the start, as the class may be shared with a service that does fill it.
 */
record UnservedAnnotations(ApplicationContext context) implements SmartInitializingSingleton {
    private static final Log LOG = LogFactory.getLog("dev.sleet");

    /** These two can store any class, so only an insert would show which classes they do store. */
    private static final List<String> STORE_ANY_CLASS = List.of(
            "org.apache.ibatis.session.SqlSessionFactory", "org.springframework.data.jdbc.core.JdbcAggregateTemplate");

    @Override
    public void afterSingletonsInstantiated() {
        if (AutoConfigurationPackages.has(context) && STORE_ANY_CLASS.stream().noneMatch(this::isPresent)) {
            AutoConfigurationPackages.get(context).stream()
                    .filter(name -> !name.isEmpty())
                    .forEach(this::scan);
        }
    }

    /** Searches the class files' bytes, so that no class is loaded for this. */
    private void scan(String packageName) {
        boolean hasHibernate = isPresent("org.hibernate.SessionFactory");
        String pattern = "classpath*:" + ClassUtils.convertClassNameToResourcePath(packageName) + "/**/*.class";
        try {
            for (Resource file : context.getResources(pattern)) {
                String bytes = file.getContentAsString(ISO_8859_1);
                if (isAnnotated(bytes) && !(hasHibernate && bytes.contains("Ljakarta/persistence/"))) {
                    LOG.warn(
                            "Nothing will fill the @SleetId or @SleetKey in " + file.getFilename() + ". They work under"
                                    + " Hibernate, MyBatis, MyBatis-Plus and Spring Data JDBC. Elsewhere, call the IdGenerator.");
                }
            }
        } catch (IOException e) {
            LOG.warn("The package " + packageName + " could not be searched for Sleet's annotations.", e);
        }
    }

    private static boolean isAnnotated(String classFile) {
        return Stream.of(SleetId.class, SleetKey.class)
                .map(Class::descriptorString)
                .anyMatch(classFile::contains);
    }

    private boolean isPresent(String className) {
        return ClassUtils.isPresent(className, context.getClassLoader());
    }
}
